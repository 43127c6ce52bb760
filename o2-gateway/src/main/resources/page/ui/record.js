import { html, useState } from '../lib/preact.js';
import { text } from '../core/json.js';
import { formatTime } from '../core/time.js';

const MAX_CHARACTERS = 10_000;

/** Rows are fetched with _seq, which places them among those of equal time and is no part of the record. */
export const fieldsOf = row => Object.entries(row).filter(([name]) => name !== '_seq');

/** Every field of a row, each with what actions(name, value) gives. */
export const Record = ({ row, mark = plain => plain, actions }) => html`
    <dl class="record">
        ${fieldsOf(row).map(([name, value]) => html`
            <div key=${name}>
                <dt>${name}</dt>
                <dd>
                    <${LongText} whole=${text(value)} mark=${mark} />
                    ${name === '_timestamp' ? html`<span class="faint">${formatTime(value, 6)}</span>` : actions?.(name, value)}
                </dd>
            </div>`)}
    </dl>`;

export function LongText({ whole, mark }) {
    const [open, setOpen] = useState(false);
    const cut = !open && whole.length > MAX_CHARACTERS;
    return html`
        <span class="value">${mark(cut ? whole.slice(0, MAX_CHARACTERS) : whole)}</span>
        ${cut && html`<button onClick=${() => setOpen(true)}>Show the rest</button>`}`;
}
