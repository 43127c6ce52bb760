import { allowsPartial, call } from '../core/api.js';

export async function callTraces(org, stream, route, { range, ...query }, signal) {
    const times = range && { start_time: range.from, end_time: range.to };
    const reply = await call([org, stream, 'traces', route], { query: { ...query, ...times, is_partial: allowsPartial() }, signal });
    return { ...reply, missing: reply.function_error };
}
