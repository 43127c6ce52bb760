import { html, useLayoutEffect, useMemo, useState } from '../lib/preact.js';
import { palette } from '../core/colors.js';
import { count, duration, plural } from '../core/format.js';
import { text } from '../core/json.js';
import { useLoad } from '../core/load.js';
import { href, param } from '../core/route.js';
import { formatTime } from '../core/time.js';
import { Swatch } from '../ui/controls.js';
import { Record } from '../ui/record.js';
import { Status } from '../ui/status.js';
import { callTraces } from './api.js';
import { arrange } from './tree.js';

const SPANS_A_STEP = 1000;
const MAX_INDENT = 20;
const TICKS = [0, 0.25, 0.5, 0.75];

const failed = span => span.span_status === 'ERROR';

const logsOf = (id, span) => href({ q: id, type: 'logs', near: span._timestamp }, 'find');

async function findTrace(org, streams, id, signal) {
    for (const stream of streams) {
        const reply = await callTraces(org, stream, id, {}, signal).catch(error => (error.status === 404 ? undefined : Promise.reject(error)));
        if (reply) return reply;
    }
    throw new Error(`There is no trace ${id}`);
}

export function Trace({ org, streams, id }) {
    const trace = useLoad(signal => findTrace(org, streams, id, signal), [streams]);
    const entries = useMemo(() => trace.data && arrange(trace.data.hits), [trace.data]);
    const back = html`<a class="button" data-key="b" href=${href({ trace: '', span: '' })}>‹ Traces</a>`;
    if (!entries) return html`<div class="bar">${back}</div><${Status} of=${trace} />`;
    const root = entries[0].span;
    const length = entries.reduce((most, entry) => Math.max(most, entry.start + entry.length), 0);
    const errors = trace.data.hits.filter(failed).length;
    const selected = entries.find(({ span }) => span.span_id === param('span').toLowerCase())?.span;
    return html`
        <div class="bar">
            ${back}
            <h1>${text(root.service_name)} ${text(root.operation_name)}</h1>
            <span class="faint">${formatTime(root._timestamp, 3)} · ${duration(length)} · ${plural(entries.length, 'span')}</span>
            ${errors > 0 && html`<b class="bad">${plural(errors, 'error')}</b>`}
            <span class="code faint end">${trace.data.trace_id}</span>
            <a class="button" data-key="l" href=${logsOf(trace.data.trace_id, root)}>Logs of the trace</a>
        </div>
        <${Status} of=${trace} />
        <div class="split">
            <${Waterfall} entries=${entries} length=${length} selected=${selected} />
            ${selected && html`
                <aside class="side span" aria-label="Span">
                    <div class="bar slim">
                        <h2>${text(selected.operation_name)}</h2>
                        <a class="button end" href=${logsOf(selected.span_id, selected)}>Logs of the span</a>
                        <a class="button" href=${href({ span: '' })} aria-label="Close">×</a>
                    </div>
                    ${failed(selected) && selected.status_message && html`<p class="notice failure"><span>${text(selected.status_message)}</span></p>`}
                    <${Record} row=${selected} />
                </aside>`}
        </div>`;
}

function Waterfall({ entries, length, selected }) {
    const [folded, setFolded] = useState(new Set());
    const [limit, setLimit] = useState(SPANS_A_STEP + entries.findIndex(({ span }) => span === selected) + 1);
    const colorOf = useMemo(() => palette(entries.map(({ span }) => span.service_name)), [entries]);
    useLayoutEffect(() => document.querySelector('.waterfall [aria-current=true]')?.scrollIntoView({ block: 'center' }), []);
    const visible = [];
    for (let index = 0; index < entries.length; index += 1 + (folded.has(entries[index]) ? entries[index].descendants : 0)) {
        visible.push(entries[index]);
    }
    const share = micros => `${(100 * micros) / (length || 1)}%`;
    return html`
        <ol class="scroll waterfall" aria-label="Spans">
            <li class="ruler faint">
                <span />
                <span class="track">${TICKS.map(tick => html`<span>${duration(tick * length)}</span>`)}</span>
            </li>
            ${visible.slice(0, limit).map(entry => {
                const { span, depth, start, descendants } = entry;
                const color = colorOf(span.service_name);
                return html`
                    <li aria-current=${String(span === selected)}>
                        <span class="name" style=${{ paddingLeft: `${Math.min(depth, MAX_INDENT) * 14}px` }}>
                            <button class="fold" aria-label="Fold" aria-expanded=${String(!folded.has(entry))} disabled=${!descendants}
                                onClick=${() => setFolded(folded.symmetricDifference(new Set([entry])))}>${folded.has(entry) ? '▸' : '▾'}</button>
                            <a data-row href=${href({ span: span.span_id })}>
                                <${Swatch} color=${color} /><b>${text(span.service_name)}</b> ${text(span.operation_name)}
                            </a>
                            ${failed(span) && html`<b class="bad">error</b>`}
                        </span>
                        <span class="track">
                            <i class=${failed(span) ? 'failed' : ''} style=${{ left: share(start), width: share(entry.length), backgroundColor: color }} />
                        </span>
                        <span class="number">${duration(entry.length)}</span>
                    </li>`;
            })}
            ${visible.length > limit && html`
                <li class="foot"><button onClick=${() => setLimit(limit + SPANS_A_STEP)}>Show more of the other ${count(visible.length - limit)} spans</button></li>`}
        </ol>`;
}
