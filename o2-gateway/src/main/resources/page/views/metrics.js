import { html, useState } from '../lib/preact.js';
import { allowsPartial, call } from '../core/api.js';
import { count } from '../core/format.js';
import { useLoad } from '../core/load.js';
import { go, href, param } from '../core/route.js';
import { SECOND, stepSeconds, useRange } from '../core/time.js';
import { Series, selectorOf } from '../metrics/series.js';
import { SearchBox } from '../ui/controls.js';
import { NoData } from '../ui/no-data.js';
import { Status } from '../ui/status.js';
import { TimePicker } from '../ui/time-picker.js';

const MAX_STEPS = 500;
const MAX_SERIES = 100;
const MAX_NAMES = 300;

async function prometheus(org, path, query, signal) {
    const reply = await call([org, 'prometheus', 'api', 'v1', ...path], { query: { ...query, partial_response: allowsPartial() }, signal });
    return { value: reply.data, missing: reply.warnings };
}

/** What one most likely wants to see of a metric, by Prometheus's rules for names. */
function suggestion(name) {
    const selector = selectorOf({ __name__: name });
    if (name.endsWith('_bucket')) return `histogram_quantile(0.95, sum by (le) (rate(${selector}[5m])))`;
    return /_(total|count|sum)$/.test(name) ? `rate(${selector}[5m])` : selector;
}

export default function Metrics({ org }) {
    const query = param('q');
    const range = useRange(query);
    const names = useLoad(signal => prometheus(org, ['label', '__name__', 'values'], {}, signal), []);
    const result = useLoad(async signal => {
        if (!query) return undefined;
        // Steps lie on round times, so that a chart does not wobble from one refresh to the next. The last takes in now.
        const step = stepSeconds(range, MAX_STEPS);
        const [start, end] = [Math.floor(range.from / SECOND / step) * step, Math.ceil(range.to / SECOND / step) * step];
        const { value, missing } = await prometheus(org, ['query_range'], { query, start, end, step, limit: MAX_SERIES }, signal);
        return { result: value.result, start, end, step, range: { from: range.from, to: end * SECOND }, missing };
    }, [query, range]);
    if (names.data?.value.length === 0 && !names.data.missing && !query) return html`<${NoData} org=${org} type="metrics" />`;
    return html`
        <div class="bar">
            <${SearchBox} label="PromQL" value=${query} placeholder="PromQL, as sum by (job) (rate(http_requests_total[5m]))" onSearch=${q => go({ q, series: '' })} />
            <${TimePicker} />
        </div>
        <div class="split">
            <${Names} names=${names.data?.value ?? []} />
            <section class="body">
                <${Status} of=${[result, names]} />
                ${!query && html`<p class="foot">Pick a metric, or write a query.</p>`}
                ${result.data?.result.length === 0 && html`<p class="foot">No series matches in this time range.</p>`}
                ${result.data?.result.length > 0 && html`<${Series} data=${result.data} stale=${result.stale} />`}
            </section>
        </div>`;
}

function Names({ names }) {
    const [wanted, setWanted] = useState('');
    const matching = names.filter(name => name.toLowerCase().includes(wanted.trim().toLowerCase()));
    return html`
        <aside class="side names">
            <input type="search" aria-label="Find a metric" placeholder="Find a metric" data-key="f" onInput=${event => setWanted(event.target.value)} />
            ${matching.slice(0, MAX_NAMES).map(name => html`<a href=${href({ q: suggestion(name), series: '' })} title=${name}>${name}</a>`)}
            ${matching.length > MAX_NAMES && html`<p class="faint">and ${count(matching.length - MAX_NAMES)} more</p>`}
        </aside>`;
}
