// What the URL asks of a stream of logs: q, as words or by mode=sql, and filters such as is=level=error and not=host=a.

import { text } from '../core/json.js';
import { href, param, params } from '../core/route.js';
import { allOf, literal, name } from '../core/sql.js';

export const isSql = () => param('mode') === 'sql';

/** In SQL, anything else is a condition. */
export const isStatement = () => isSql() && /^(\s|\(|--.*\n)*(select|with)\s/i.test(param('q'));

/** Long enough not to be a word, with a digit, and with none of a search's own signs. */
export const looksLikeId = words => /^(?=.*\d)[\w-]{12,128}$/.test(words) && /[a-z\d]{8}/i.test(words.replace(/[a-z]{7,}/gi, '-'));

export const filters = () => ['is', 'not'].flatMap(kind => params(kind).map(written => {
    const [field, value = ''] = written.split(/=(.*)/s);
    return { kind, field, value, without: href({ [kind]: params(kind).filter(other => other !== written) }) };
}));

export const withFilter = (kind, field, value) => href({ [kind]: [...new Set([...params(kind), `${field}=${text(value)}`])] });

export const withColumnToggled = field =>
    href({ column: params('column').includes(field) ? params('column').filter(other => other !== field) : [...params('column'), field] });

export const condition = () => allOf([
    param('q') && (isSql() ? param('q') : `match_all(${literal(param('q'))})`),
    ...filters().map(({ kind, field, value }) =>
        (kind === 'is' ? `${name(field)} = ${literal(value)}` : `${name(field)} <> ${literal(value)} OR ${name(field)} IS NULL`)),
]);

/** The texts that a row was found by. */
export function terms() {
    const searches = isSql()
        ? [...param('q').matchAll(/match_all\s*\(\s*'((?:[^']|'')*)'/gi)].map(([, words]) => words.replaceAll("''", "'"))
        : [param('q')];
    return searches.flatMap(words => [...words.matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => phrase ?? word.replace(/^\*|\*$/g, '')));
}
