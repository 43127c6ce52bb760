// JSON in which no number is rounded. One that JavaScript cannot hold stays raw JSON, which text() and stringify keep.

export const canKeepNumbers = 'rawJSON' in JSON;

const wouldChange = value => typeof value === 'number' && (Math.abs(value) > Number.MAX_SAFE_INTEGER || Object.is(value, -0));

export const parse = json => JSON.parse(json, (_, value, { source }) => (wouldChange(value) ? JSON.rawJSON(source) : value));

export const isNumber = value => typeof value === 'number' || JSON.isRawJSON(value);

/** A value as it is shown, compared and exported. */
export const text = value => (typeof value === 'string' ? value : JSON.stringify(value) ?? '');

/** A field may be called "constructor". */
export const field = (row, name) => (Object.hasOwn(row, name) ? row[name] : undefined);
