import { html, useLayoutEffect } from '../lib/preact.js';
import { call } from '../core/api.js';
import { useLoad } from '../core/load.js';
import { go, href, param, pin } from '../core/route.js';
import { literal, name } from '../core/sql.js';
import { useRange } from '../core/time.js';
import { Context } from '../logs/context.js';
import { Download } from '../logs/download.js';
import { Fields } from '../logs/fields.js';
import { condition, filters, isSql, isStatement, looksLikeId, terms } from '../logs/question.js';
import { Found, Statement, Tail } from '../logs/results.js';
import { SearchBox, Select } from '../ui/controls.js';
import { Status } from '../ui/status.js';
import { TimePicker } from '../ui/time-picker.js';
import { WithStream } from '../ui/with-stream.js';

export default ({ org }) => html`<${WithStream} org=${org} type="logs" View=${Logs} kept=${['q', 'mode', 'tail']} />`;

function Logs({ org, stream, picker }) {
    const described = useLoad(async signal => ({ ...await call([org, 'streams', stream, 'schema'], { signal }), name: stream }), [stream]);
    useLayoutEffect(() => {
        if (!param('stream')) pin({ stream });
    });
    const search = q => (!isSql() && looksLikeId(q) && q !== param('q') ? go({ q }, 'find') : go({ q }));
    const tailing = param('tail') === 'true' && !isStatement();
    return html`
        <div class="bar">
            ${picker}
            <${Select} label="Language" data-key="l" value=${isSql() ? 'sql' : ''} options=${[['', 'Words'], ['sql', 'SQL']]}
                onPick=${mode => go({ mode, q: mode && param('q') && `match_all(${literal(param('q'))})` })} />
            <${SearchBox} label="Search" value=${param('q')} onSearch=${search}
                placeholder=${isSql() ? "status >= 500 AND match_all('timeout'), or a whole SELECT" : 'Words, "a phrase", err*, or an id'} />
            <${TimePicker} />
            <button data-key="w" aria-pressed=${String(tailing)} disabled=${isStatement()} onClick=${() => go({ tail: tailing ? '' : true })}>Live tail</button>
        </div>
        ${described.data?.name === stream
            ? html`<${Answer} key=${stream} org=${org} stream=${described.data} tailing=${tailing} />`
            : html`<${Status} of=${described} />`}`;
}

function Answer({ org, stream, tailing }) {
    const where = condition();
    const range = useRange(where, tailing);
    const sql = isStatement() ? param('q') : `SELECT * FROM ${name(stream.name)} WHERE ${where}`;
    const question = { org, stream, where, sql, range };
    return html`
        <div class="split">
            ${!isStatement() && html`<${Fields} ...${question} />`}
            <section class="body">
                <div class="bar slim">
                    ${!isStatement() && filters().map(({ kind, field, value, without }) => html`
                        <a class="chip" href=${without} title="Remove this filter"><span>${field} ${kind === 'is' ? '=' : '≠'} ${value}</span>×</a>`)}
                    ${!isSql() && param('q') && html`<a class="action" href=${href({ q: param('q') }, 'find')}>Find in all streams</a>`}
                    ${!tailing && html`<${Download} org=${org} sql=${sql} range=${range} name=${stream.name} />`}
                </div>
                <${isStatement() ? Statement : tailing ? Tail : Found} ...${question} />
            </section>
        </div>
        ${param('around') && html`<${Context} org=${org} stream=${stream} place=${param('around')} terms=${terms()} />`}`;
}
