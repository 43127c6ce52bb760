// The three forms of an answer: rows under their histogram, a live tail, and the table of a whole statement.

import { html, useLayoutEffect, useRef, useState } from '../lib/preact.js';
import { allowsPartial, events, search } from '../core/api.js';
import { count, plural } from '../core/format.js';
import { field, text } from '../core/json.js';
import { useLoad } from '../core/load.js';
import { href, params, refreshCount } from '../core/route.js';
import { base64 } from '../core/session.js';
import { allOf, name } from '../core/sql.js';
import { Table } from '../ui/controls.js';
import { highlighter } from '../ui/highlight.js';
import { Histogram, useHistogram } from '../ui/histogram.js';
import { LongText } from '../ui/record.js';
import { Status } from '../ui/status.js';
import { columnsOf } from './csv.js';
import { fieldActions } from './fields.js';
import { levelFieldOf } from './levels.js';
import { terms } from './question.js';
import { Rows, placeOf } from './rows.js';

const PAGE_ROWS = 200;
const MAX_ROWS = 1000;

const AskedRows = ({ stream, rows, stale }) => html`
    <${Rows} rows=${rows} stream=${stream} stale=${stale} columns=${params('column')} terms=${terms()}
        contextOf=${row => href({ around: placeOf(row) })} actions=${fieldActions} />`;

export function Found({ org, stream, where, range }) {
    const question = JSON.stringify([where, range, refreshCount(), allowsPartial()]);
    const [more, setMore] = useState({});
    const earlier = more.question === question ? more.hits : [];
    const rows = useLoad(async (signal, show) => {
        // By position and not by count, so that a row that arrives late repeats none.
        const last = earlier.at(-1);
        const older = last && `_timestamp < ${text(last._timestamp)} OR _seq < ${text(last._seq)}`;
        const sql = `SELECT *, _seq FROM ${name(stream.name)} WHERE ${allOf([where, older])}`;
        const joined = page => ({ ...page, hits: [...earlier, ...page.hits], hasMore: page.hits.length === PAGE_ROWS });
        const rest = last ? { from: range.from, to: last._timestamp + 1 } : range;
        return joined(await search({ org, sql, range: rest, size: PAGE_ROWS }, signal, page => show(joined(page))));
    }, [question, earlier.length]);
    const list = useRef();
    useLayoutEffect(() => {
        list.current.scrollTop = 0;
    }, [question]);
    const histogram = useHistogram({ org, stream: stream.name, where, levelField: levelFieldOf(stream), range });
    return html`
        <${Status} of=${[rows, histogram]} />
        ${!histogram.error && html`<${Histogram} state=${histogram} noun="row" />`}
        <div class="scroll" ref=${list}>
            ${rows.data && html`<${AskedRows} stream=${stream} rows=${rows.data.hits} stale=${rows.stale && !earlier.length} />`}
            ${rows.data?.hits.length === 0 && !rows.loading && html`<p class="foot">No row matches in this time range.</p>`}
            ${rows.data?.hasMore && html`
                <p class="foot">
                    <button data-key="m" disabled=${rows.loading} onClick=${() => setMore({ question, hits: rows.data.hits })}>Older rows</button>
                </p>`}
        </div>`;
}

export function Tail({ org, stream, sql }) {
    const tail = useLoad(async (signal, show) => {
        const query = { sql: base64(sql), is_partial: allowsPartial() };
        let hits = [];
        let skipped = false;
        // The server ends a tail after an hour.
        for (;;) {
            for await (const [, event] of events([org, stream.name, '_tail'], { query, signal })) {
                hits = [...event.hits, ...hits].slice(0, MAX_ROWS);
                skipped ||= event.skipped;
                show({ hits, skipped, missing: event.function_error });
            }
        }
    }, [sql]);
    return html`
        <${Status} of=${{ ...tail, loading: tail.stale }} />
        ${tail.data && html`
            <p class="legend">
                <strong class="live">Live</strong>
                <span class="faint">${tail.data.hits.length ? `The newest ${plural(tail.data.hits.length, 'row')}` : 'Waiting for rows'}</span>
                ${tail.data.skipped && html`<span class="bad">Rows came too fast, and some were skipped. Narrow the search.</span>`}
            </p>
            <div class="scroll"><${AskedRows} stream=${stream} rows=${tail.data.hits} stale=${tail.stale} /></div>`}`;
}

export function Statement({ org, sql, range }) {
    const result = useLoad((signal, show) => search({ org, sql, range, size: MAX_ROWS + 1 }, signal, show), [sql, range]);
    const rows = result.data?.hits.slice(0, MAX_ROWS);
    const mark = highlighter(terms());
    return html`
        <${Status} of=${result} />
        ${rows && html`
            <p class="legend">
                <strong>${rows.length < result.data.hits.length ? `The first ${count(MAX_ROWS)} rows` : plural(rows.length, 'row')}</strong>
            </p>
            <div class="scroll">
                <${Table} label="Result" rows=${rows} stale=${result.stale} columns=${columnsOf(rows).map(column =>
                    [column, row => html`<${LongText} whole=${text(field(row, column))} mark=${mark} />`, 'code'])} />
            </div>`}`;
}
