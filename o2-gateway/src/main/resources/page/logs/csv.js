import { field, isNumber, text } from '../core/json.js';

/** A spreadsheet that splits at semicolons or tabs ignores our quotes, so a cell may also start after those, or a line's end. */
const FORMULA = /(^|[;\t\r\n])(?=[ "\u00a0\u3000]{0,255}[=+\-@＝＋－＠])|^(?=[\t\r\n]|\s{256})/g;

const cell = value => (isNumber(value) || value === undefined ? text(value) : `"${text(value).replace(FORMULA, "$&'").replaceAll('"', '""')}"`);

export const columnsOf = rows => [...new Set(rows.flatMap(Object.keys))];

/** Gives the file in pieces. Its byte order mark tells Excel that it is UTF-8. */
export function csv(rows) {
    const columns = columnsOf(rows);
    const line = values => `${values.map(cell).join(',')}\r\n`;
    return ['\ufeff', line(columns), ...rows.map(row => line(columns.map(name => field(row, name))))];
}
