import { html } from '../lib/preact.js';
import { call } from '../core/api.js';
import { count } from '../core/format.js';
import { useLoad } from '../core/load.js';
import { go, href, param } from '../core/route.js';
import { FIGURES } from '../streams/figures.js';
import { Stream } from '../streams/stream.js';
import { SearchBox, Select, Table, Tabs } from '../ui/controls.js';
import { NoData } from '../ui/no-data.js';
import { Status } from '../ui/status.js';

const TYPES = { logs: 'Logs', traces: 'Traces', metrics: 'Metrics' };
const ORDERS = [['', 'By name'], ['compressed_size', 'Largest first'], ['doc_num', 'Most rows first']];
const MAX_STREAMS = 500;

export default function Streams({ org }) {
    const type = Object.hasOwn(TYPES, param('type')) ? param('type') : 'logs';
    const name = param('stream');
    return name ? html`<${Stream} key="${type} ${name}" org=${org} type=${type} name=${name} />` : html`<${List} key=${type} org=${org} type=${type} />`;
}

function List({ org, type }) {
    const query = { type, keyword: param('q'), sort: param('sort') || 'name', asc: !param('sort'), limit: MAX_STREAMS };
    const listing = useLoad(signal => call([org, 'streams'], { query, signal }), [query]);
    const { list, total } = listing.data ?? {};
    const retention = ({ settings }) => (settings.data_retention ? `${count(settings.data_retention)} d` : 'default');
    return html`
        <div class="bar">
            <${Tabs} current=${TYPES[type]} links=${Object.entries(TYPES).map(([other, title]) => [title, href({ type: other })])} />
            <${SearchBox} label="Find a stream" value=${param('q')} placeholder="Part of a name" onSearch=${q => go({ q })} />
            <${Select} label="Order" value=${param('sort')} options=${ORDERS} onPick=${sort => go({ sort })} />
        </div>
        <${Status} of=${listing} />
        ${total === 0 && !listing.stale && !param('q') ? html`<${NoData} org=${org} type=${type} />` : list && html`
            <div class="scroll">
                <${Table} label="Streams" rows=${list} stale=${listing.stale} columns=${[
                    ['Stream', ({ name }) => html`<a data-row href=${href({ stream: name })}>${name}</a>`],
                    ...(type === 'metrics' ? [] : FIGURES).map(([heading, of]) => [heading, ({ stats }) => of(stats), 'number']),
                    ['Retention', retention, 'number'],
                ]} />
                <p class="foot">
                    ${total > list.length && `These are ${count(list.length)} of ${count(total)}. `}
                    ${type === 'metrics' ? 'Metrics share their files, and so have no size of their own.' : 'The figures are of published files, and so lack the newest rows.'}
                </p>
            </div>`}`;
}
