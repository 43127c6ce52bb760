import { html } from '../lib/preact.js';
import { allowsPartial, call } from '../core/api.js';
import { palette } from '../core/colors.js';
import { count, duration, plural } from '../core/format.js';
import { text } from '../core/json.js';
import { useLoad } from '../core/load.js';
import { go, href, param } from '../core/route.js';
import { allOf, literal } from '../core/sql.js';
import { formatTime, useRange } from '../core/time.js';
import { looksLikeId } from '../logs/question.js';
import { SearchBox, Select, Swatch, Table } from '../ui/controls.js';
import { Histogram, useHistogram } from '../ui/histogram.js';
import { Status } from '../ui/status.js';
import { TimePicker } from '../ui/time-picker.js';
import { callTraces } from './api.js';

const PAGE_TRACES = 50;
const MAX_SERVICES = 1000;

export function TraceList({ org, stream, lead }) {
    const failedOnly = param('failed') === 'true';
    const filter = allOf([param('q'), param('service') && `service_name = ${literal(param('service'))}`, failedOnly && "span_status = 'ERROR'"]);
    const range = useRange(filter);
    const size = Number(param('size')) || PAGE_TRACES;
    const query = { range, size, filter: filter === 'true' ? '' : filter, sort_by: param('sort') };
    const traces = useLoad(signal => callTraces(org, stream, 'latest', query, signal), [query]);
    const histogram = useHistogram({ org, type: 'traces', stream, where: filter, levelField: 'span_status', range });
    const services = useLoad(async signal => {
        const asked = { type: 'traces', fields: 'service_name', size: MAX_SERVICES, start_time: range.from, end_time: range.to, is_partial: allowsPartial() };
        return (await call([org, stream, '_values'], { query: asked, signal })).hits[0].values.map(value => text(value.zo_sql_key)).sort();
    }, [range]);
    return html`
        <div class="bar">
            ${lead}
            <${SearchBox} label="Search" value=${param('q')} placeholder="A condition on spans, as duration > 500000, or an id"
                onSearch=${q => (looksLikeId(q) ? go({ q }, 'find') : go({ q, stream }))} />
            <${TimePicker} />
        </div>
        <div class="bar slim">
            <${Select} label="Service" value=${param('service')} options=${[['', 'All services'], ...(services.data ?? [])]} onPick=${service => go({ service })} />
            <${Select} label="Order" value=${param('sort')} options=${[['', 'Newest first'], ['duration', 'Slowest first']]} onPick=${sort => go({ sort })} />
            <label class="check"><input type="checkbox" checked=${failedOnly} onChange=${event => go({ failed: event.target.checked || '' })} />With errors</label>
            ${traces.data && html`<span class="faint end">${plural(traces.data.total, 'trace')}</span>`}
        </div>
        <${Status} of=${[traces, histogram, services]} />
        ${!histogram.error && html`<${Histogram} state=${histogram} noun="span" />`}
        ${traces.data && html`
            <div class="scroll">
                <${Traces} stream=${stream} hits=${traces.data.hits} stale=${traces.stale} services=${services.data ?? []} />
                ${traces.data.total === 0 && html`<p class="foot">No trace matches in this time range.</p>`}
                ${traces.data.total > size && html`<p class="foot"><a class="button" data-key="m" href=${href({ size: size + PAGE_TRACES })}>More traces</a></p>`}
            </div>`}`;
}

function Traces({ stream, hits, stale, services }) {
    const longest = Math.max(1, ...hits.map(trace => trace.duration));
    const colorOf = palette([...services, ...hits.flatMap(trace => trace.service_name.map(service => service.service_name))]);
    return html`<${Table} label="Traces" rows=${hits} stale=${stale} columns=${[
        ['Start', trace => formatTime(Number(BigInt(text(trace.start_time)) / 1000n), 3), 'code tight'],
        ['Trace', ({ trace_id: trace, first_event: root }) => html`
            <a data-row href=${href({ stream, trace })}><b>${text(root.service_name)}</b> ${text(root.operation_name)}</a>`],
        ['Duration', trace => duration(trace.duration), 'number tight'],
        ['', trace => html`<i class="meter ${trace.spans[1] ? 'failed' : ''}" style=${{ width: `${(100 * trace.duration) / longest}%` }} />`, 'gauge'],
        ['Spans', trace => count(trace.spans[0]), 'number tight'],
        ['Errors', trace => trace.spans[1] > 0 && html`<b class="bad">${count(trace.spans[1])}</b>`, 'number tight'],
        ['Services', trace => trace.service_name.map(({ service_name: service }) => html`
            <span class="tag"><${Swatch} color=${colorOf(service)} />${service}</span>`)],
    ]} />`;
}
