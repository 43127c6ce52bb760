import { text } from '../core/json.js';

/**
 * Puts spans, which come by their start, in the order of a waterfall. Each entry has its depth, the number of its
 * descendants, and its start and length in microseconds from the trace's start. Only BigInt holds epoch nanoseconds.
 */
export function arrange(spans) {
    const nanos = value => BigInt(text(value));
    const origin = nanos(spans[0].start_time);
    const ids = new Set(spans.map(span => span.span_id));
    const children = Map.groupBy(spans, span => span.reference_parent_span_id);
    const entries = [];
    const placed = new Set();
    // After the roots come spans that are their own ancestors, which no root leads to.
    for (const root of [...spans.filter(span => !ids.has(span.reference_parent_span_id)), ...spans]) {
        const waiting = [{ span: root, depth: 0 }];
        for (let entry = waiting.pop(); entry; entry = waiting.pop()) {
            const { span, depth } = entry;
            if (placed.has(span)) continue;
            placed.add(span);
            const [start, end] = [span.start_time, span.end_time].map(time => Number(nanos(time) - origin) / 1000);
            entries.push(Object.assign(entry, { start, length: Math.max(0, end - start), descendants: 0 }));
            children.get(span.span_id)?.toReversed().forEach(child => waiting.push({ span: child, depth: depth + 1, parent: entry }));
            children.delete(span.span_id);
        }
    }
    entries.toReversed().filter(entry => entry.parent).forEach(entry => (entry.parent.descendants += entry.descendants + 1));
    return entries;
}
