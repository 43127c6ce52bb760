import { html, useMemo, useState } from '../lib/preact.js';
import { field, text } from '../core/json.js';
import { href } from '../core/route.js';
import { formatTime } from '../core/time.js';
import { highlighter } from '../ui/highlight.js';
import { Record, fieldsOf } from '../ui/record.js';
import { levelFieldOf, levelOf } from './levels.js';

const MESSAGE_FIELDS = ['message', 'msg', 'log', 'body'];
const TRACE_FIELDS = ['trace_id', 'traceid'];
const SPAN_FIELDS = ['span_id', 'spanid'];
const LINE_CHARACTERS = 600;
const LEAD_CHARACTERS = 60;
const MAX_COLUMN_CHARACTERS = 32;

const firstOf = (row, names) => names.find(name => Object.hasOwn(row, name)) ?? '';

/** Names a row in the URL. */
export const placeOf = row => `${text(row._timestamp)}_${text(row._seq)}`;

const keys = new WeakMap();
let nextKey = 0;
const keyOf = row => keys.get(row) ?? keys.set(row, nextKey++).get(row);

/**
 * Rows of a stream, which is as the streams API describes it. contextOf(row) is the address of a row's context, and
 * actions(name, value) is shown beside each field.
 */
export function Rows({ rows, stream, columns = [], terms = [], stale, current, contextOf, actions }) {
    const look = useMemo(() => ({
        terms: terms.map(term => term.toLowerCase()),
        mark: highlighter(terms),
        levelField: levelFieldOf(stream),
        messageFields: [...MESSAGE_FIELDS, ...stream.settings.full_text_search_keys],
    }), [stream, JSON.stringify(terms)]);
    const sized = columns.map(name => ({
        name,
        width: `${Math.min(MAX_COLUMN_CHARACTERS, Math.max(1, ...rows.map(row => text(field(row, name)).length)))}ch`,
    }));
    return html`
        <ol class="rows ${stale ? 'stale' : ''}">
            ${rows.map(row => html`
                <${Row} key=${keyOf(row)} row=${row} look=${look} columns=${sized} isCurrent=${placeOf(row) === current}
                    contextOf=${contextOf} actions=${actions} />`)}
        </ol>`;
}

function Row({ row, look, columns, isCurrent, contextOf, actions }) {
    const [open, setOpen] = useState(false);
    const level = look.levelField && text(field(row, look.levelField));
    const line = useMemo(() => html`<${Line} row=${row} look=${look} columns=${columns} />`, [look, JSON.stringify(columns)]);
    const [trace, span] = [TRACE_FIELDS, SPAN_FIELDS].map(names => text(row[firstOf(row, names)]));
    return html`
        <li class="level-${levelOf(level ?? '').name}" aria-current=${String(isCurrent)}>
            <button class="line" data-row aria-expanded=${String(open)} onClick=${() => setOpen(!open)}>
                <time>${formatTime(row._timestamp, 3)}</time>
                ${look.levelField && html`<span class="level">${level.slice(0, LEAD_CHARACTERS)}</span>`}
                ${line}
            </button>
            ${open && html`
                <div class="details">
                    <div class="bar">
                        ${contextOf && html`<a class="button" href=${contextOf(row)}>Context</a>`}
                        ${/^[\da-f]{1,32}$/i.test(trace) && html`<a class="button" href=${href({ trace, span }, 'traces')}>Open trace</a>`}
                    </div>
                    <${Record} row=${row} mark=${look.mark} actions=${actions} />
                </div>`}
        </li>`;
}

/** The start of a text, or the part around its first match if that would be out of sight. */
function excerpt(whole, terms) {
    const lower = terms.length ? whole.toLowerCase() : '';
    const match = Math.min(...terms.map(term => lower.indexOf(term)).filter(index => index >= 0));
    const start = match > 2 * LEAD_CHARACTERS && match < Infinity ? match - LEAD_CHARACTERS : 0;
    return (start ? '…' : '') + whole.slice(start, start + LINE_CHARACTERS);
}

function Line({ row, look: { terms, mark, levelField, messageFields }, columns }) {
    const message = firstOf(row, messageFields);
    const shown = ['_timestamp', levelField, message, ...columns.map(({ name }) => name)];
    const rest = fieldsOf(row).filter(([name]) => !shown.includes(name)).map(([name, value]) => `${name}=${text(value)}`).join('  ');
    return html`
        ${columns.map(({ name, width }) => html`
            <span class="column" title=${name} style=${{ width }}>${mark(text(field(row, name)).slice(0, LINE_CHARACTERS))}</span>`)}
        <span class="text">
            ${message && html`<bdi class="message">${mark(excerpt(text(row[message]), terms))}</bdi>`}
            <bdi class=${message ? 'faint' : ''}>${mark(excerpt(rest, terms))}</bdi>
        </span>`;
}
