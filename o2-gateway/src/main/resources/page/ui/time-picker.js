import { html, useState } from '../lib/preact.js';
import { go } from '../core/route.js';
import { currentRange, formatTime, parseTime, recentSpan, zoom } from '../core/time.js';
import { Dialog, Select } from './controls.js';

const SPANS = ['5m', '15m', '1h', '3h', '12h', '1d', '7d', '30d', '365d'];

/** Moves each end by a share of the range's length. */
function move(fromShare, toShare) {
    const { from, to } = currentRange();
    zoom(from + (to - from) * fromShare, to + (to - from) * toShare);
}

export function TimePicker() {
    const [editing, setEditing] = useState(false);
    const span = recentSpan();
    const options = [...new Set([...SPANS, span ?? SPANS[0]])].map(option => [option, `Last ${option}`]);
    const step = (key, label, sign, ...shares) => html`
        <button data-key=${key} title=${label} aria-label=${label} onClick=${() => move(...shares)}>${sign}</button>`;
    return html`
        <div class="group">
            <${Select} label="Time range" data-key="t" value=${span ?? ''} options=${span ? options : [['', describe(currentRange())], ...options]}
                onPick=${range => go({ range, from: '', to: '' })} />
            <button data-key="e" title="Exact times" aria-label="Exact times" onClick=${() => setEditing(true)}>…</button>
            ${step('[', 'Earlier', '‹', -0.5, -0.5)}
            ${step('-', 'Zoom out', '−', -0.5, 0.5)}
            ${step('+', 'Zoom in', '+', 0.25, -0.25)}
            ${step(']', 'Later', '›', 0.5, 0.5)}
        </div>
        ${editing && html`<${ExactTimes} onClose=${() => setEditing(false)} />`}`;
}

function describe({ from, to }) {
    const [start, end] = [formatTime(from), formatTime(to)];
    return `${start} – ${start.slice(0, 10) === end.slice(0, 10) ? end.slice(11) : end}`;
}

function ExactTimes({ onClose }) {
    const [initial] = useState(currentRange);
    const [times, setTimes] = useState({ from: formatTime(initial.from), to: formatTime(initial.to) });
    const [from, to] = [times.from, times.to].map(time => parseTime(time.replace(' ', 'T')));
    const input = (label, end) => html`
        <label>${label}
            <input type="datetime-local" step="1" required value=${times[end].replace(' ', 'T')}
                onInput=${event => setTimes({ ...times, [end]: event.target.value })} />
        </label>`;
    const apply = event => {
        event.preventDefault();
        zoom(from, to);
        onClose();
    };
    return html`
        <${Dialog} title="Exact times" onClose=${onClose}>
            <form class="fields" onSubmit=${apply}>
                ${input('From', 'from')} ${input('To', 'to')}
                ${from >= to && html`<span class="bad">The range ends before it starts.</span>`}
                <button class="primary" disabled=${!(from < to)}>Apply</button>
            </form>
        <//>`;
}
