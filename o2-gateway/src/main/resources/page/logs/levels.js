const FIELDS = ['level', 'severity', 'severity_text', 'log_level', 'loglevel', 'levelname', 'lvl', 'detected_level'];

/** From the bottom of a bar to its top. Numbers are those of syslog, and of pino and bunyan. */
export const LEVELS = [
    { name: 'error', color: '#ef4444', spelled: /^(e|f|err.*|fatal.*|crit.*|emerg.*|alert|panic|severe|[0-3]|[56]0)$/i },
    { name: 'warn', color: '#f59e0b', spelled: /^(w|warn.*|4|40)$/i },
    { name: 'info', color: '#5b9bf3', spelled: /^(i|info.*|notice|5|6|30)$/i },
    { name: 'debug', color: '#a9b4c4', spelled: /^(d|debug.*|trace.*|fine.*|verbose|7|[12]0)$/i },
    { name: 'other', color: '#7f8ea8', spelled: /^/ },
];

export const levelOf = text => LEVELS.find(level => level.spelled.test(text.trim()));

export const levelFieldOf = stream => FIELDS.find(name => stream.schema.some(column => column.name === name));
