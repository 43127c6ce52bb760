// The only way by which names and values get into SQL.

export const name = text => `"${text.replaceAll('"', '""')}"`;

/** The search API takes quoted text for a column of any type, so no number passes through a double. */
export const literal = text => `'${text.replaceAll("'", "''")}'`;

/** The line break ends a comment in what a user wrote. */
export const allOf = conditions => conditions.filter(Boolean).map(condition => `(${condition}\n)`).join(' AND ') || 'true';
