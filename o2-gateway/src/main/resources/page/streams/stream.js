import { html, useState } from '../lib/preact.js';
import { call } from '../core/api.js';
import { plural } from '../core/format.js';
import { useLoad } from '../core/load.js';
import { href, refresh } from '../core/route.js';
import { Table } from '../ui/controls.js';
import { Status } from '../ui/status.js';
import { FIGURES } from './figures.js';

const INDEXES = [['Full text', 'full_text_search_keys'], ['Index', 'index_fields'], ['Bloom filter', 'bloom_filter_fields']];

/** One stream's sizes, schema and settings. */
export function Stream({ org, type, name }) {
    const described = useLoad(signal => call([org, 'streams', name, 'schema'], { query: { type }, signal }), []);
    const [saving, setSaving] = useState({});
    const change = body => {
        setSaving({ loading: true });
        call([org, 'streams', name, 'settings'], { method: 'PUT', query: { type }, body })
            .then(reply => setSaving({ note: reply.message }), error => setSaving({ error }))
            .then(refresh);
    };
    const stream = described.data;
    const hasRows = type !== 'metrics';
    return html`
        <div class="bar">
            <a class="button" data-key="b" href=${href({ stream: '' })}>‹ Streams</a>
            <h1>${name}</h1>
            <span class="faint end" role="status">${saving.note}</span>
            ${hasRows && html`<a class="button" href=${href({ stream: name }, type)}>Explore</a>`}
        </div>
        <${Status} of=${[described, saving]} />
        ${stream && html`
            <div class="scroll sheet">
                ${hasRows && html`<dl class="figures">${FIGURES.map(([heading, of]) => html`<div><dt>${heading}</dt><dd>${of(stream.stats)}</dd></div>`)}</dl>`}
                <h2>Settings</h2>
                <${Retention} key=${stream.settings.data_retention} days=${stream.settings.data_retention} change=${change} />
                ${hasRows && html`<${Lists} settings=${stream.settings} /><h2>Schema</h2><${Schema} stream=${stream} change=${change} />`}
            </div>`}`;
}

function Retention({ days, change }) {
    const [typed, setTyped] = useState(String(days));
    const save = event => {
        event.preventDefault();
        const wanted = Number(typed);
        if (confirm(`Data older than ${wanted ? plural(wanted, 'day') : "the lake's default"} will be deleted for good.`)) change({ data_retention: wanted });
    };
    return html`
        <form class="bar slim" onSubmit=${save}>
            <label class="check">Retention in days<input type="number" min="0" required value=${typed} onInput=${event => setTyped(event.target.value)} /></label>
            <button disabled=${typed === String(days)}>Save</button>
            <span class="faint">0 is the lake's default</span>
        </form>`;
}

const Lists = ({ settings }) => html`
    <dl class="record">
        ${[
            ...INDEXES.map(([heading, setting]) => [heading, settings[setting]]),
            ['Partitions', Object.values(settings.partition_keys).map(({ field, types }) => (types.hash ? `${field} in ${types.hash} buckets` : field))],
            ['Pinned types', settings.pinned_types.map(({ name, type }) => `${name} as ${type}`)],
            ['Defined fields', settings.defined_schema_fields],
        ].map(([heading, items]) => html`<div><dt>${heading}</dt><dd>${items.join(', ') || html`<span class="faint">none</span>`}</dd></div>`)}
    </dl>`;

const Schema = ({ stream, change }) => html`
    <${Table} label="Schema" rows=${stream.schema} columns=${[
        ['Field', column => column.name, 'code'],
        ['Type', column => column.type],
        ...INDEXES.map(([heading, setting]) => [heading, ({ name }) => name !== '_timestamp' && html`
            <input type="checkbox" aria-label="${heading} of ${name}" checked=${stream.settings[setting].includes(name)}
                onChange=${event => change({ [setting]: { [event.target.checked ? 'add' : 'remove']: [name] } })} />`]),
    ]} />`;
