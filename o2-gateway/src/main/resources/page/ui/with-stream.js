import { html } from '../lib/preact.js';
import { call } from '../core/api.js';
import { useLoad } from '../core/load.js';
import { go, param } from '../core/route.js';
import { Select } from './controls.js';
import { NoData } from './no-data.js';
import { Status } from './status.js';

/** The server's own streams, such as _refusals, come last. */
const ownLast = (one, other) => one.startsWith('_') - other.startsWith('_');

/** Shows View for the URL's stream of the type, or else the first, with the names of all and a picker among them. */
export function WithStream({ org, type, View, kept }) {
    const listing = useLoad(signal => call([org, 'streams'], { query: { type }, signal }), [org, type]);
    if (!listing.data) return html`<${Status} of=${listing} />`;
    const names = listing.data.list.map(stream => stream.name).sort(ownLast);
    if (!names.length) return html`<${NoData} org=${org} type=${type} />`;
    const stream = param('stream') || names[0];
    const picker = html`
        <${Select} label="Stream" data-key="s" value=${stream} options=${names}
            onPick=${picked => go({ stream: picked, ...Object.fromEntries(kept.map(name => [name, param(name)])) }, type)} />`;
    return html`<${View} org=${org} stream=${stream} streams=${names} picker=${picker} />`;
}
