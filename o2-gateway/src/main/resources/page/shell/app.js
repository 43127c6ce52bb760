import { html, useErrorBoundary, useLayoutEffect, useState } from '../lib/preact.js';
import { call } from '../core/api.js';
import { useLoad } from '../core/load.js';
import { go, href, param, pin, refresh, refreshCount, viewName } from '../core/route.js';
import { signOut, user } from '../core/session.js';
import { isUtc } from '../core/time.js';
import { Select } from '../ui/controls.js';
import { Failure, Status } from '../ui/status.js';
import { KeyHelp } from './keys.js';
import { toggleTheme } from './theme.js';
import { VIEWS } from './views.js';

export function App() {
    const organizations = useLoad(async signal => (await call(['organizations'], { signal })).data, []);
    const known = organizations.data ?? [];
    const org = param('org') || (known.find(({ identifier }) => identifier === 'default') ?? known[0])?.identifier;
    const view = VIEWS.find(({ name }) => name === viewName()) ?? VIEWS[0];
    useLayoutEffect(() => {
        if (org && !param('org')) pin({ org });
        document.title = [param('q'), view.title, 'o2'].filter(Boolean).join(' · ');
    });
    return html`
        <${Header} org=${org} organizations=${known} view=${view} />
        <main>
            ${org ? html`<${View} key=${`${org} ${view.name}`} org=${org} name=${view.name} />` : html`<${Status} of=${organizations} />`}
        </main>`;
}

function View({ org, name }) {
    const module = useLoad(() => import(`../views/${name}.js`), []);
    const [fault, retry] = useErrorBoundary(reportError);
    useLayoutEffect(() => fault && retry(), [location.hash, refreshCount()]);
    if (fault) return html`<${Failure} error=${fault} />`;
    return module.data ? html`<${module.data.default} org=${org} />` : html`<${Status} of=${module} />`;
}

function Header({ org, organizations, view }) {
    const [helping, setHelping] = useState(false);
    return html`
        <header class="top">
            <img src="page/style/icon.svg" alt="o2" />
            <nav>
                ${VIEWS.filter(({ title }) => title).map(({ name, title }, index) => html`
                    <a href=${href({}, name)} data-key=${index + 1} aria-current=${String(name === view.name)}>${title}</a>`)}
            </nav>
            ${organizations.some(({ identifier }) => identifier !== org) && html`
                <${Select} label="Organization" data-key="o" value=${org} onPick=${picked => go({ org: picked }, view.name)}
                    options=${organizations.map(({ identifier, name }) => [identifier, name])} />`}
            <button class="plain" data-key="r" onClick=${refresh}>Refresh</button>
            <button class="plain" data-key="u" title="Switch between UTC and local time" onClick=${() => go({ tz: isUtc() ? '' : 'utc' })}>
                ${isUtc() ? 'UTC' : 'Local time'}
            </button>
            <button class="plain" data-key="d" title="Switch between light and dark" onClick=${toggleTheme}>Theme</button>
            <button class="plain" data-key="?" onClick=${() => setHelping(true)}>Keys</button>
            <span class="faint user">${user()}</span>
            <button class="plain" onClick=${signOut}>Sign out</button>
        </header>
        ${helping && html`<${KeyHelp} onClose=${() => setHelping(false)} />`}`;
}
