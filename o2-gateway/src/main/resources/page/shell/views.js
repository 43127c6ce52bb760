/**
 * Each view is the default export of views/NAME.js: a component that is given the organization. The header links to
 * those that have a title.
 */
export const VIEWS = [
    { name: 'logs', title: 'Logs' },
    { name: 'traces', title: 'Traces' },
    { name: 'metrics', title: 'Metrics' },
    { name: 'streams', title: 'Streams' },
    { name: 'alerts', title: 'Alerts' },
    { name: 'find' },
];
