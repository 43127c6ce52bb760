// Looks for an id in every column of every stream of logs and traces.

import { html } from '../lib/preact.js';
import { call, search } from '../core/api.js';
import { plural } from '../core/format.js';
import { field, text } from '../core/json.js';
import { useLoad } from '../core/load.js';
import { go, href, param } from '../core/route.js';
import { literal, name } from '../core/sql.js';
import { SECOND, fixedRange } from '../core/time.js';
import { Rows, placeOf } from '../logs/rows.js';
import { SearchBox } from '../ui/controls.js';
import { Status } from '../ui/status.js';

const ROWS_A_STREAM = 50;
/** A browser keeps six connections to a server. */
const STREAMS_AT_ONCE = 3;
const MARGIN = 60 * SECOND;
const NEAR = 3600 * SECOND;

const isLong = id => /^-?\d+$/.test(id) && String(BigInt.asIntN(64, BigInt(id))) === id;

/** Whole values and words use the indexes, and parts of values need a scan. */
function condition(columns, id, inside) {
    const spellings = [...new Set([id, id.toLowerCase(), id.toUpperCase()])].map(literal).join(', ');
    const tests = columns.flatMap(({ name: column, type }) => {
        if (type === 'Utf8') return inside ? `str_match_ignore_case(${name(column)}, ${literal(id)})` : `${name(column)} IN (${spellings})`;
        const mayHold = type === 'Float64' ? String(Number(id)) === id && isLong(id) : type === 'Int64' && isLong(id);
        return mayHold && column !== '_timestamp' ? `${name(column)} = ${id}` : [];
    });
    return [`match_all(${literal(id)})`, ...tests].join(' OR ');
}

async function findEverywhere({ org, id, inside, types, range }, signal, show) {
    const lists = await Promise.all(types.map(type => call([org, 'streams'], { query: { type, fetchSchema: true }, signal })));
    const streams = lists.flatMap(({ list }) => list);
    const waiting = streams.entries();
    const answers = [];
    const result = () => ({ total: streams.length, answers: answers.filter(Boolean) });
    await Promise.all(Array.from({ length: STREAMS_AT_ONCE }, async () => {
        for (const [index, stream] of waiting) {
            const sql = `SELECT *, _seq FROM ${name(stream.name)} WHERE ${condition(stream.schema, id, inside)}`;
            const state = await search({ org, type: stream.stream_type, sql, range, size: ROWS_A_STREAM }, signal)
                .then(data => ({ data }), error => ({ error }));
            signal.throwIfAborted();
            answers[index] = { id, inside, stream, ...state };
            show(result());
        }
    }));
    return result();
}

export default function Find({ org }) {
    const near = Number(param('near'));
    const question = {
        org,
        id: param('q'),
        inside: param('inside') === 'true',
        types: param('type') === 'logs' ? ['logs'] : ['traces', 'logs'],
        range: near ? { from: near - NEAR, to: near + NEAR } : undefined,
    };
    const found = useLoad((signal, show) => (question.id ? findEverywhere(question, signal, show) : undefined), [question]);
    const answers = found.data?.answers ?? [];
    const shown = answers.filter(({ data, error }) => error || data.hits.length || data.missing.length);
    return html`
        <div class="bar">
            <${SearchBox} label="Id" value=${question.id} placeholder="An id" onSearch=${q => go({ q, near: '', type: '' })} />
            <label class="check">
                <input type="checkbox" checked=${question.inside} onChange=${event => go({ inside: event.target.checked || '' })} />
                Also inside longer values, which is slower
            </label>
        </div>
        <${Status} of=${found} />
        ${found.data && html`
            <div class="scroll found ${found.stale ? 'stale' : ''}">
                <p class="legend">
                    <strong>Found in ${answers.filter(({ data }) => data?.hits.length).length} of ${plural(found.data.total, 'stream')}</strong>
                    <span class="faint">${found.loading ? `${answers.length} searched so far` : near ? 'within an hour of the span' : 'over all time'}</span>
                </p>
                ${shown.map(answer => html`<${Answer} key=${`${answer.stream.stream_type} ${answer.stream.name}`} ...${answer} />`)}
            </div>`}`;
}

function Answer({ id, inside, stream, data, error }) {
    const hits = data?.hits ?? [];
    const holdsId = column => hits.some(row => text(field(row, column.name)).toLowerCase().includes(id.toLowerCase()));
    const where = condition(stream.schema.filter(holdsId), id, inside);
    const range = hits.length > 0 && fixedRange(hits.at(-1)._timestamp - MARGIN, hits[0]._timestamp + MARGIN);
    const inLogs = more => href({ stream: stream.name, mode: 'sql', q: where, ...range, ...more }, 'logs');
    const isLogs = stream.stream_type === 'logs';
    return html`
        <section aria-label=${stream.name}>
            <div class="bar slim">
                <h2>${stream.name}</h2>
                <span class="faint">${stream.stream_type} · ${hits.length === ROWS_A_STREAM && 'the newest '}${plural(hits.length, isLogs ? 'row' : 'span')}</span>
                ${range && (isLogs
                    ? html`<a class="button" href=${inLogs({})}>Open in Logs</a>`
                    : html`<a class="button" href=${href({ stream: stream.name, trace: hits[0].trace_id }, 'traces')}>Open trace</a>`)}
            </div>
            <${Status} of=${{ data, error }} />
            <${Rows} rows=${hits} stream=${stream} terms=${[id]} columns=${isLogs ? [] : ['service_name', 'operation_name']}
                contextOf=${isLogs && (row => inLogs({ around: placeOf(row) }))} />
        </section>`;
}
