// The form controls that views share. An element with data-key gets that key: see shell/keys.js.

import { html, useLayoutEffect, useRef } from '../lib/preact.js';

/** Options are values, or pairs of a value and its text. */
export function Select({ label, value, options, onPick, ...rest }) {
    const pairs = options.map(option => (Array.isArray(option) ? option : [option, option]));
    if (!pairs.some(([known]) => known === value)) pairs.unshift([value, value]);
    return html`
        <select aria-label=${label} title=${label} onChange=${event => onPick(event.target.value)} value=${value} ...${rest}>
            ${pairs.map(([option, text]) => html`<option key=${option} value=${option}>${text}</option>`)}
        </select>`;
}

/** Shows the URL's text whenever that changes, and otherwise leaves what is typed alone. */
export function SearchBox({ label, value, placeholder, onSearch }) {
    const box = useRef();
    useLayoutEffect(() => {
        box.current.value = value;
    }, [value]);
    const submit = event => {
        event.preventDefault();
        onSearch(box.current.value.trim());
    };
    const onKeyDown = event => event.key === 'Enter' && !event.shiftKey && !event.isComposing && submit(event);
    return html`
        <form class="search" role="search" onSubmit=${submit}>
            <textarea ref=${box} rows="1" aria-label=${label} data-key="/" placeholder=${placeholder} onKeyDown=${onKeyDown}
                spellcheck=${false} autocapitalize="off" />
            <button class="primary">Run</button>
        </form>`;
}

/** Takes pairs of a text and an address, and the text of the current one. */
export const Tabs = ({ links, current }) => html`
    <nav class="tabs">
        ${links.map(([text, address]) => html`<a href=${address} aria-current=${String(text === current)}>${text}</a>`)}
    </nav>`;

export function Dialog({ title, onClose, children }) {
    const dialog = useRef();
    useLayoutEffect(() => dialog.current.showModal(), []);
    const close = () => dialog.current.close();
    return html`
        <dialog ref=${dialog} aria-label=${title} onClose=${onClose} onClick=${event => event.target === dialog.current && close()}>
            <header><h2>${title}</h2><button onClick=${close}>Close</button></header>
            <div class="content">${children}</div>
        </dialog>`;
}

/** Each column is [heading, row => content, class]. */
export const Table = ({ label, columns, rows, stale }) => html`
    <table aria-label=${label} class=${stale ? 'stale' : ''}>
        <thead><tr>${columns.map(([heading, , kind]) => html`<th class=${kind}>${heading}</th>`)}</tr></thead>
        <tbody>${rows.map((row, index) => html`
            <tr>${columns.map(([, cell, kind]) => html`<td class=${kind}>${cell(row, index)}</td>`)}</tr>`)}
        </tbody>
    </table>`;

export const Swatch = ({ color }) => html`<i class="swatch" style=${{ backgroundColor: color }} />`;
