// The URL holds the view: #/logs?stream=app&q=timeout

/** The parameters that go along to another view. */
const SHARED = ['org', 'range', 'from', 'to', 'tz', 'partial'];

let parsed = {};
let refreshes = 0;

function route() {
    if (parsed.hash !== location.hash) {
        const [path, query] = location.hash.slice(2).split(/\?(.*)/s);
        parsed = { hash: location.hash, view: path || 'logs', parameters: new URLSearchParams(query) };
    }
    return parsed;
}

export const viewName = () => route().view;

export const param = name => route().parameters.get(name) ?? '';

export const params = name => route().parameters.getAll(name);

/** This view with changes, or a fresh start of the named one. A list repeats its parameter, and '' removes it. */
export function href(changes, view) {
    const next = new URLSearchParams([...route().parameters].filter(([name]) => !view || SHARED.includes(name)));
    for (const [name, values] of Object.entries(changes)) {
        next.delete(name);
        [values].flat().filter(value => value !== '' && value !== undefined).forEach(value => next.append(name, value));
    }
    next.sort();
    return `#/${view ?? viewName()}${next.size ? '?' : ''}${next}`;
}

/** Going to where one is loads it anew. */
export function go(changes, view) {
    const target = href(changes, view);
    if (target === href({})) refresh();
    else location.hash = target;
}

/** Writes a default into the URL, so that a link means the same later and to others. */
export const pin = changes => location.replace(href(changes));

export function refresh() {
    refreshes++;
    dispatchEvent(new Event('hashchange'));
}

export const refreshCount = () => refreshes;
