import { useLayoutEffect, useState } from '../lib/preact.js';
import { allowsPartial } from './api.js';
import { refreshCount } from './route.js';

/**
 * Runs load(signal, show) whenever the inputs change or the user refreshes, and cancels the run before it. A load may
 * show parts of its result. Until it does, the last result stays, marked as stale.
 */
export function useLoad(load, inputs) {
    const key = JSON.stringify([inputs, allowsPartial(), refreshCount()]);
    const [state, setState] = useState({});
    useLayoutEffect(() => {
        const run = new AbortController();
        const set = next => run.signal.aborted || setState({ key, ...next });
        (async () => load(run.signal, data => set({ data, loading: true })))().then(data => set({ data }), error => set({ error }));
        return () => run.abort();
    }, [key]);
    return state.key === key ? state : { data: state.data, loading: true, stale: true };
}
