// The scheduler's rules and their states.

import { html, useState } from '../lib/preact.js';
import { call } from '../core/api.js';
import { count } from '../core/format.js';
import { text } from '../core/json.js';
import { useLoad } from '../core/load.js';
import { go, href, param, refresh } from '../core/route.js';
import { formatTime } from '../core/time.js';
import { SearchBox, Table } from '../ui/controls.js';
import { Record } from '../ui/record.js';
import { Status } from '../ui/status.js';

const WORST_FIRST = ['error', 'firing', 'no_data', 'pending', 'ok', 'waiting', 'disabled'];
const MAX_SHOWN = 1000;

const time = instant => instant && formatTime(Date.parse(instant) * 1000);

const State = ({ of }) => html`<span class="state ${of}">${of.replace('_', ' ')}</span>`;

const pairs = object => Object.entries(object).map(([name, value]) => html`<div><span class="faint">${name}</span> ${text(value)}</div>`);

const troubles = rule => [
    ...(rule.error ? [rule.error] : []),
    ...Object.entries(rule.undelivered).map(([destination, error]) => `Not delivered to ${destination}: ${error}`),
];

export default function Alerts({ org }) {
    const [saving, setSaving] = useState({});
    const toggle = rule => {
        setSaving({ loading: true });
        call([org, 'rules', rule.id, 'enable'], { method: 'PATCH', query: { value: !rule.enabled } })
            .then(() => setSaving({}), error => setSaving({ error }))
            .then(refresh);
    };
    const switchOf = rule => html`<button disabled=${saving.loading} onClick=${() => toggle(rule)}>${rule.enabled ? 'Disable' : 'Enable'}</button>`;
    return html`<${param('rule') ? Rule : Rules} key=${param('rule')} org=${org} saving=${saving} switchOf=${switchOf} />`;
}

function Rules({ org, saving, switchOf }) {
    const rules = useLoad(async signal => (await call([org, 'rules'], { signal })).list, []);
    const matching = rules.data?.filter(rule => rule.name.toLowerCase().includes(param('q').toLowerCase()))
        .sort((one, other) => WORST_FIRST.indexOf(one.state) - WORST_FIRST.indexOf(other.state));
    return html`
        <div class="bar"><${SearchBox} label="Find a rule" value=${param('q')} placeholder="Part of a name" onSearch=${q => go({ q })} /></div>
        <${Status} of=${[rules, saving]} />
        ${matching && html`
            <div class="scroll">
                <${Table} label="Rules" rows=${matching.slice(0, MAX_SHOWN)} columns=${[
                    ['State', rule => html`<${State} of=${rule.state} />`, 'tight'],
                    ['Rule', rule => html`<a data-row href=${href({ rule: rule.id })}>${rule.name}</a>`],
                    ['Kind', rule => rule.kind, 'tight'],
                    ['Since', rule => time(rule.since), 'code tight'],
                    ['Groups', rule => rule.active > 0 && count(rule.active), 'number tight'],
                    ['Last run', rule => time(rule.ran_at), 'code tight'],
                    ['Last error', rule => troubles(rule).map(trouble => html`<div class="bad">${trouble}</div>`)],
                    ['', switchOf, 'slim tight'],
                ]} />
                ${matching.length > MAX_SHOWN && html`<p class="foot">These are ${count(MAX_SHOWN)} of ${count(matching.length)}.</p>`}
                ${rules.data.length === 0 && html`<p class="foot">No rules yet. Put them into a YAML file in etc/rules, or post them to /api/${org}/rules.</p>`}
            </div>`}`;
}

function Rule({ org, saving, switchOf }) {
    const described = useLoad(signal => call([org, 'rules', param('rule')], { signal }), []);
    const rule = described.data;
    return html`
        <div class="bar">
            <a class="button" data-key="b" href=${href({ rule: '' })}>‹ Rules</a>
            ${rule && html`
                <h1>${rule.name}</h1>
                <${State} of=${rule.state} />
                <span class="faint">${[
                    rule.since && `since ${time(rule.since)}`,
                    rule.ran_at && `last run ${time(rule.ran_at)}`,
                    rule.silenced_until && `silenced until ${time(rule.silenced_until)}`,
                    rule.file && `from ${rule.file}`,
                ].filter(Boolean).join(' · ')}</span>
                <span class="end">${switchOf(rule)}</span>`}
        </div>
        <${Status} of=${[described, saving]} />
        ${rule && html`
            <div class="scroll sheet">
                ${troubles(rule).map(trouble => html`<p class="notice failure"><span>${trouble}</span></p>`)}
                <h2>Definition</h2>
                <${Record} row=${rule.definition} />
                ${rule.active > 0 && html`
                    <h2>${rule.active > MAX_SHOWN ? `The worst ${count(MAX_SHOWN)} of ${count(rule.active)} groups` : 'Groups'}</h2>
                    <${Table} label="Groups" rows=${rule.alerts.slice(0, MAX_SHOWN)} columns=${[
                        ['State', group => html`<${State} of=${group.state} />`, 'tight'],
                        ['Labels', group => pairs(group.labels), 'code'],
                        ['Value', group => text(group.value), 'code number'],
                        ['Since', group => time(group.since), 'code tight'],
                        ['Annotations', group => pairs(group.annotations)],
                    ]} />`}
            </div>`}`;
}
