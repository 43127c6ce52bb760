import { html, useState } from '../lib/preact.js';
import { allowsPartial, call } from '../core/api.js';
import { count } from '../core/format.js';
import { text } from '../core/json.js';
import { useLoad } from '../core/load.js';
import { params } from '../core/route.js';
import { base64 } from '../core/session.js';
import { Status } from '../ui/status.js';
import { withColumnToggled, withFilter } from './question.js';

/** A longer value would not fit into the URL of a call. */
const MAX_FILTER_CHARACTERS = 2000;

/** The stream's fields, each of which opens to its most frequent values among the rows of `sql`. */
export function Fields({ org, stream, sql, range }) {
    const [wanted, setWanted] = useState('');
    const names = stream.schema.map(({ name }) => name).filter(name => name !== '_timestamp' && name.includes(wanted.trim().toLowerCase()));
    return html`
        <aside class="side">
            <input type="search" aria-label="Find a field" placeholder="Find a field" data-key="f" onInput=${event => setWanted(event.target.value)} />
            ${names.sort().map(name => html`<${Field} key=${name} org=${org} stream=${stream.name} name=${name} sql=${sql} range=${range} />`)}
        </aside>`;
}

function Field(question) {
    const [open, setOpen] = useState(false);
    return html`
        <details class="field" onToggle=${event => setOpen(event.target.open)}>
            <summary title=${question.name}>${question.name}</summary>
            ${open && html`<${TopValues} ...${question} />`}
        </details>`;
}

function TopValues({ org, stream, name, sql, range }) {
    const top = useLoad(async signal => {
        const query = { fields: name, sql: base64(sql), start_time: range.from, end_time: range.to, is_partial: allowsPartial() };
        return (await call([org, stream, '_values'], { query, signal })).hits[0].values;
    }, [name, sql, range]);
    return html`
        <${Status} of=${top} />
        <ul class="values ${top.stale ? 'stale' : ''}">
            ${top.data?.map(({ zo_sql_key: value, zo_sql_num: rows }) => {
                const shown = text(value).slice(0, MAX_FILTER_CHARACTERS);
                const filter = kind => (shown === text(value) ? withFilter(kind, name, value) : undefined);
                return html`
                    <li>
                        <i style=${{ width: `${(100 * rows) / top.data[0].zo_sql_num}%` }} />
                        <a href=${filter('is')} title=${shown}>${shown || '""'}</a>
                        <span class="faint">${count(rows)}</span>
                        <a href=${filter('not')} title="Leave these rows out" aria-label="Leave these rows out">≠</a>
                    </li>`;
            })}
            ${top.data?.length === 0 && html`<li class="faint">No row has it</li>`}
            <li><${ColumnLink} name=${name} /></li>
        </ul>`;
}

const ColumnLink = ({ name }) => html`
    <a class="action" href=${withColumnToggled(name)}>${params('column').includes(name) ? 'Hide column' : 'Show as column'}</a>`;

export const fieldActions = (name, value) => html`
    <span class="actions">
        ${text(value).length <= MAX_FILTER_CHARACTERS && html`
            <a class="action" href=${withFilter('is', name, value)}>Only these</a>
            <a class="action" href=${withFilter('not', name, value)}>Leave out</a>`}
        <${ColumnLink} name=${name} />
    </span>`;
