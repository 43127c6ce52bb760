// What a load has to say besides its result.

import { html } from '../lib/preact.js';
import { allowsPartial } from '../core/api.js';
import { href, refresh } from '../core/route.js';

/** The APIs of search, traces and PromQL differ in their errors, but for this sentence. */
const UNREACHABLE = /Ingester (\S+) has unpublished/;

const ingesterIn = message => message.match(UNREACHABLE)?.[1];

/** Takes states of useLoad, and shows the first failure and all that their data says is missing. */
export function Status({ of }) {
    const states = [of].flat();
    const error = states.find(state => state.error)?.error;
    const missing = new Set(states.flatMap(state => state.data?.missing ?? []).map(message => {
        const ingester = ingesterIn(message);
        return ingester ? `Partial results: they lack the newest data of the ingester ${ingester}.` : message;
    }));
    return html`
        ${states.some(state => state.loading) && html`<div class="busy" role="progressbar" aria-label="Loading" />`}
        ${error && html`<${Failure} error=${error} />`}
        ${[...missing].map(message => html`
            <p class="notice" role="status">
                <span>${message}</span>
                ${allowsPartial() && html`<a class="button" href=${href({ partial: '' })}>Ask for complete results</a>`}
            </p>`)}`;
}

export function Failure({ error }) {
    const ingester = ingesterIn(error.message);
    return ingester && !allowsPartial()
        ? html`
            <p class="notice" role="alert">
                <span>The ingester ${ingester} cannot be reached, and holds data that is not yet published.</span>
                <a class="button" href=${href({ partial: true })}>Show partial results</a>
            </p>`
        : html`
            <p class="notice failure" role="alert">
                <span>${error.message}</span>
                <button type="button" onClick=${refresh}>Try again</button>
            </p>`;
}
