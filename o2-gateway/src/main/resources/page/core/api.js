// Calls of the HTTP API. Paths are relative, so that a proxy may serve the page under a prefix.

import { parse } from './json.js';
import { param } from './route.js';
import { forgetSession, sessionHeaders } from './session.js';

async function send(path, { query = {}, body, method = body ? 'POST' : 'GET', signal }) {
    const url = `api/${path.map(encodeURIComponent).join('/')}?${new URLSearchParams(query)}`;
    const response = await fetch(url, { method, headers: sessionHeaders(), body: JSON.stringify(body), signal }).catch(failure => {
        throw signal?.aborted ? failure : new Error('The server cannot be reached');
    });
    if (response.ok) return response;
    if (response.status === 401) forgetSession();
    const reply = await response.json().catch(() => ({}));
    throw Object.assign(new Error(reply.message ?? reply.error ?? `The server answered ${response.status}`), { status: response.status });
}

/** Takes the segments of a path under /api. */
export const call = async (path, options = {}) => parse(await (await send(path, options)).text());

/** Gives each server-sent event as [name, data], and throws an error event. */
export async function* events(path, options) {
    const reader = (await send(path, options)).body.pipeThrough(new TextDecoderStream()).getReader();
    let unread = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        const blocks = (unread + chunk.value).split('\n\n');
        unread = blocks.pop();
        for (const block of blocks) {
            if (block === 'data: [[DONE]]') return;
            const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s);
            if (name === 'error') throw new Error(parse(data).message);
            yield [name, parse(data)];
        }
    }
    throw new Error('The connection was lost before the answer was complete');
}

export const allowsPartial = () => param('partial') === 'true';

/**
 * Streams a search, and tells onResult of { hits, percent, missing } as they grow.
 * Further members of the request go into its query.
 */
export async function search({ org, type = 'logs', range, ...query }, signal, onResult = () => {}) {
    const body = { query: { start_time: range?.from, end_time: range?.to, ...query }, is_partial: allowsPartial() };
    let result = { hits: [], percent: 0, missing: [] };
    for await (const [name, data] of events([org, '_search_stream'], { query: { type }, body, signal })) {
        if (name === 'search_response_metadata') result = { ...result, missing: data.results.function_error ?? result.missing };
        if (name === 'search_response_hits') result = { ...result, hits: result.hits.concat(data.hits) };
        if (name === 'progress') result = { ...result, percent: data.percent };
        if (result.hits.length) onResult(result);
    }
    return result;
}
