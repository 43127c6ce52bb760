// A key presses or enters the element whose data-key it is. j and k walk the elements that have data-row.

import { html } from '../lib/preact.js';
import { Dialog, Table } from '../ui/controls.js';

const TYPED_INTO = 'input:not([type=checkbox]), textarea, select';

export function onKey(event) {
    // Some layouts need AltGr, which counts as both, for brackets.
    if (event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && /^\w$/.test(event.key))) return;
    if (event.target.matches(TYPED_INTO)) {
        if (event.key === 'Escape') event.target.blur();
        return;
    }
    const within = document.querySelector('dialog[open]') ?? document;
    const target = [...within.querySelectorAll('[data-key]')].find(element => element.dataset.key === event.key);
    if (event.key === 'j' || event.key === 'k') {
        const rows = [...within.querySelectorAll('[data-row]')];
        const at = rows.findIndex(row => row.closest('li, tr').contains(document.activeElement));
        rows[Math.max(0, at + (event.key === 'j' ? 1 : -1))]?.focus();
    } else if (target) {
        event.preventDefault();
        if (target.matches(TYPED_INTO)) target.focus();
        else target.click();
    }
}

export function KeyHelp({ onClose }) {
    const keys = [...document.querySelectorAll('[data-key]')]
        .map(element => [element.dataset.key, element.ariaLabel || element.title || element.textContent]);
    keys.push(['j', 'Next row'], ['k', 'Previous row'], ['Enter', 'Open the row'], ['Esc', 'Leave a box or dialog']);
    return html`
        <${Dialog} title="Keys of this view" onClose=${onClose}>
            <${Table} label="Keys" rows=${keys} columns=${[['Key', ([key]) => html`<kbd>${key}</kbd>`], ['Does', ([, does]) => does]]} />
        <//>`;
}
