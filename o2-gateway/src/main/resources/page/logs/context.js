import { html, useLayoutEffect, useRef, useState } from '../lib/preact.js';
import { allowsPartial, call, search } from '../core/api.js';
import { text } from '../core/json.js';
import { useLoad } from '../core/load.js';
import { go } from '../core/route.js';
import { literal, name } from '../core/sql.js';
import { Dialog } from '../ui/controls.js';
import { Status } from '../ui/status.js';
import { Rows } from './rows.js';

const ROWS_A_STEP = 50;
/** The server tells a row's source by a few short fields, and takes a body of 1 MiB. */
const MAX_SOURCE_CHARACTERS = 256;

/** The rows of the same source before and after the one at `place`, whatever the search is. */
export function Context({ org, stream, place, terms }) {
    const [size, setSize] = useState(ROWS_A_STEP);
    const around = useLoad(async signal => {
        const [time, sequence = ''] = place.split('_');
        const sql = `SELECT *, _seq FROM ${name(stream.name)} WHERE _seq = ${literal(sequence)}`;
        const [row] = (await search({ org, sql, range: { from: Number(time), to: Number(time) + 1 }, size: 1 }, signal)).hits;
        if (!row) throw new Error('The stream does not have that row');
        const body = Object.fromEntries(Object.entries(row).filter(([, value]) => text(value).length <= MAX_SOURCE_CHARACTERS));
        const reply = await call([org, stream.name, '_around'], { query: { size, is_partial: allowsPartial() }, body, signal });
        return { hits: reply.hits, missing: reply.function_error };
    }, [place, size]);
    const frame = useRef();
    useLayoutEffect(() => frame.current.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'center' }), [around.data]);
    return html`
        <${Dialog} title="Context" onClose=${() => go({ around: '' })}>
            <div class="context" ref=${frame}>
                <${Status} of=${around} />
                ${around.data && html`
                    <${Rows} rows=${around.data.hits} stream=${stream} terms=${terms} current=${place} />
                    <p class="foot">
                        Rows of the same host or pod within 15 minutes, newest first.
                        <button onClick=${() => setSize(size + ROWS_A_STEP)}>More</button>
                    </p>`}
            </div>
        <//>`;
}
