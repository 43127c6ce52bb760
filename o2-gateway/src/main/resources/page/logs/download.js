import { html, useEffect, useRef, useState } from '../lib/preact.js';
import { search } from '../core/api.js';
import { count, plural } from '../core/format.js';
import { csv } from './csv.js';

/** They are gathered in the browser's memory. */
const MAX_ROWS = 100_000;
const KEEP_FILE_MILLIS = 60_000;

const FORMATS = {
    csv,
    json: rows => ['[', ...rows.map((row, index) => `${index ? ',' : ''}\n${JSON.stringify(row)}`), '\n]\n'],
};

function save(pieces, name) {
    const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob(pieces)), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), KEEP_FILE_MILLIS);
}

/** Saves the hits of a search, and not only those in view. */
export function Download({ org, sql, range, name }) {
    const [{ running, note }, setState] = useState({});
    const run = useRef();
    useEffect(() => () => run.current?.abort(), []);
    const start = async format => {
        run.current = new AbortController();
        const progress = ({ hits }) => setState({ running: true, note: `${plural(hits.length, 'row')} so far` });
        progress({ hits: [] });
        try {
            const { hits, missing } = await search({ org, sql, range, size: MAX_ROWS }, run.current.signal, progress);
            save(FORMATS[format](hits), `${name}.${format}`);
            const saved = hits.length === MAX_ROWS ? `the first ${count(MAX_ROWS)} rows, which is the limit` : plural(hits.length, 'row');
            setState({ note: `Saved ${saved}${missing.length ? ', of partial results' : ''}` });
        } catch (error) {
            setState(run.current.signal.aborted ? {} : { note: `Nothing was saved: ${error.message}` });
        }
    };
    return html`
        <span class="faint end" role="status">${note}</span>
        <div class="group">
            ${running
                ? html`<button onClick=${() => run.current.abort()}>Cancel</button>`
                : Object.keys(FORMATS).map(format => html`<button title="Download" onClick=${() => start(format)}>↓ ${format.toUpperCase()}</button>`)}
        </div>`;
}
