import { html } from '../lib/preact.js';
import { refresh } from '../core/route.js';
import { user } from '../core/session.js';

const shellWord = word => `'${word.replaceAll("'", "'\\''")}'`;

function example(type) {
    const nanos = `${Date.now()}000000`;
    const span = { traceId: '5b8efff798038103d269b633813fc60c', spanId: 'eee19b7ec3c1b174', name: 'hello', startTimeUnixNano: nanos, endTimeUnixNano: nanos };
    return {
        logs: ['app/_json', [{ level: 'info', message: 'hello' }]],
        traces: ['v1/traces', { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }],
        metrics: ['ingest/metrics/_json', [{ __name__: 'hello', value: 1 }]],
    }[type];
}

/** For an organization that has no stream of the type. */
export function NoData({ org, type }) {
    const [route, body] = example(type);
    const url = new URL(`api/${org}/${route}`, location.href).href;
    return html`
        <section class="no-data">
            <h1>No ${type} yet</h1>
            <p>Send some from any shell. curl asks for your password.</p>
            <pre>${`curl -u ${shellWord(user())} ${shellWord(url)} \\\n  -H 'Content-Type: application/json' \\\n  -d ${shellWord(JSON.stringify(body))}`}</pre>
            <p>Or, on the server's machine, fill it with a shop's linked logs, traces and metrics:</p>
            <pre>./o2 demo${org === 'default' ? '' : ` --org ${org}`}</pre>
            <button class="primary" onClick=${refresh}>Look again</button>
        </section>`;
}
