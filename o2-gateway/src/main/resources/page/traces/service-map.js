import { html } from '../lib/preact.js';
import { count, duration, percent } from '../core/format.js';
import { useLoad } from '../core/load.js';
import { href } from '../core/route.js';
import { literal } from '../core/sql.js';
import { useRange } from '../core/time.js';
import { Table } from '../ui/controls.js';
import { Status } from '../ui/status.js';
import { TimePicker } from '../ui/time-picker.js';
import { callTraces } from './api.js';
import { BOX, layOut, pathOf } from './layout.js';

const NAME_CHARACTERS = 18;

const tracesOf = (name, type) =>
    href(type === 'service' ? { tab: '', service: name, q: '' } : { tab: '', service: '', q: `infer_service_name = ${literal(name)}` });

export function ServiceMap({ org, stream, lead }) {
    const range = useRange();
    const topology = useLoad(signal => callTraces(org, stream, 'topology', { range }, signal), [range]);
    const end = side => edge => html`<a data-row=${side === 'client'} href=${tracesOf(edge[side], edge[`${side}_type`])}>${edge[side]}</a>`;
    return html`
        <div class="bar">${lead}<span class="end" /><${TimePicker} /></div>
        <${Status} of=${topology} />
        ${topology.data?.edges.length === 0 && html`<p class="foot">No service called another in this time range.</p>`}
        ${topology.data?.edges.length > 0 && html`
            <div class="scroll ${topology.stale ? 'stale' : ''}">
                <${Graph} ...${layOut(topology.data)} />
                <${Table} label="Calls" rows=${topology.data.edges} columns=${[
                    ['From', end('client')],
                    ['To', end('server')],
                    ['Calls', edge => count(edge.calls), 'number'],
                    ['Errors', edge => edge.errors > 0 && html`<b class="bad">${percent(edge.errors, edge.calls)}</b>`, 'number'],
                    ...['p50', 'p95', 'p99', 'max'].map(figure => [figure, edge => duration(edge[`${figure}_duration`]), 'number']),
                ]} />
            </div>`}`;
}

function Graph({ nodes, edges, width, height }) {
    const most = Math.max(...edges.map(edge => edge.calls));
    return html`
        <svg class="map" width=${width} height=${height} role="group" aria-label="Service map">
            <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto">
                <path d="M0,0 L8,4 L0,8 z" />
            </marker>
            ${edges.map(edge => html`
                <path class="call ${edge.errors ? 'failed' : ''}" d=${pathOf(edge)} stroke-width=${1 + (2 * edge.calls) / most} marker-end="url(#arrow)">
                    <title>${edge.client} to ${edge.server}: ${count(edge.calls)} calls, p95 ${duration(edge.p95_duration)}</title>
                </path>`)}
            ${nodes.map(({ name, type, calls, errors, x, y }) => html`
                <a href=${tracesOf(name, type)} class=${errors ? 'failed' : ''} transform="translate(${x} ${y})">
                    <title>${name}</title>
                    <rect width=${BOX.width} height=${BOX.height} rx=${type === 'service' ? 6 : 22} />
                    <text x=${BOX.width / 2} y="22" class="title">${name.length > NAME_CHARACTERS ? `${name.slice(0, NAME_CHARACTERS - 1)}…` : name}</text>
                    <text x=${BOX.width / 2} y="39">${calls ? `${count(calls)} calls` : 'entry'}${errors > 0 && ` · ${percent(errors, calls)} fail`}</text>
                </a>`)}
        </svg>`;
}
