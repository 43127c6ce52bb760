import { html } from '../lib/preact.js';

const MAX_MARKS = 200;

/** Gives a function that marks the terms in a text, in any case. */
export function highlighter(terms) {
    const patterns = terms.filter(Boolean).sort((one, other) => other.length - one.length).map(term => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    if (!patterns.length) return text => text;
    const any = new RegExp(`(${patterns.join('|')})`, 'iu');
    return text => {
        const parts = text.split(any);
        const marked = parts.slice(0, 2 * MAX_MARKS).map((part, index) => (index % 2 ? html`<mark>${part}</mark>` : part));
        return [...marked, parts.slice(2 * MAX_MARKS).join('')];
    };
}
