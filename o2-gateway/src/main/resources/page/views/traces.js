import { html } from '../lib/preact.js';
import { href, param } from '../core/route.js';
import { TraceList } from '../traces/list.js';
import { ServiceMap } from '../traces/service-map.js';
import { Trace } from '../traces/trace.js';
import { Tabs } from '../ui/controls.js';
import { WithStream } from '../ui/with-stream.js';

export default ({ org }) => html`<${WithStream} org=${org} type="traces" View=${Traces} kept=${['tab']} />`;

function Traces({ org, stream, streams, picker }) {
    if (param('trace')) {
        // A log line does not say which stream has its trace.
        return html`<${Trace} key=${param('trace')} org=${org} streams=${param('stream') ? [stream] : streams} id=${param('trace')} />`;
    }
    const isMap = param('tab') === 'map';
    const lead = html`
        ${picker}
        <${Tabs} current=${isMap ? 'Service map' : 'List'} links=${[['List', href({ tab: '' })], ['Service map', href({ tab: 'map' })]]} />`;
    return html`<${isMap ? ServiceMap : TraceList} key=${stream} org=${org} stream=${stream} lead=${lead} />`;
}
