import { html, useMemo, useState } from '../lib/preact.js';
import { seriesColor } from '../core/colors.js';
import { duration, plural } from '../core/format.js';
import { go, param } from '../core/route.js';
import { SECOND, formatTime } from '../core/time.js';
import { Chart } from '../ui/chart.js';
import { Swatch, Table } from '../ui/controls.js';

const PLAIN_NAME = /^[a-z_:][\w:]*$/i;

/** As PromQL writes a series. */
export function selectorOf({ __name__: name = '', ...labels }) {
    const quoted = text => (PLAIN_NAME.test(text) ? text : JSON.stringify(text));
    const parts = Object.entries(labels).map(([label, value]) => `${quoted(label)}=${JSON.stringify(value)}`);
    if (name && !PLAIN_NAME.test(name)) return `{${[quoted(name), ...parts].join(', ')}}`;
    return name && !parts.length ? name : `${name}{${parts.join(', ')}}`;
}

/** Values stay the server's text, and only the chart takes them as numbers. A native histogram is drawn as its count. */
function align({ result, start, end, step }) {
    const times = Array.from({ length: (end - start) / step + 1 }, (_, index) => start + index * step);
    return {
        times,
        lines: result.map(({ metric, values = [], histograms = [] }, index) => {
            const texts = times.map(() => undefined);
            [...values, ...histograms].forEach(([time, value]) => (texts[Math.round((time - start) / step)] = value.count ?? value));
            return { name: selectorOf(metric), color: seriesColor(index), texts, isHistogram: histograms.length > 0 };
        }),
    };
}

function drawn({ color, texts }) {
    const values = texts.map(text => (Number.isFinite(Number(text)) ? Number(text) : null));
    // No line leads to a value that has no neighbour.
    const lone = values.flatMap((value, index) => (value !== null && (values[index - 1] ?? values[index + 1] ?? null) === null ? index : []));
    return { values, stroke: color, width: 1.5, points: { show: false, filter: () => lone, size: 5, fill: color } };
}

/** A range query's series as a chart, and as a table of their values at the cursor. A click shows one alone. */
export function Series({ data, stale }) {
    const [cursor, setCursor] = useState();
    const { times, lines } = useMemo(() => align(data), [data]);
    const picked = lines.find(line => line.name === param('series'));
    const plot = useMemo(() => ({ range: data.range, times, series: (picked ? [picked] : lines).map(drawn) }), [lines, picked]);
    const at = cursor === undefined ? undefined : Math.min(times.length - 1, Math.max(0, Math.round((cursor - times[0]) / data.step)));
    return html`
        <section class="series ${stale ? 'stale' : ''}">
            <p class="legend">
                <strong>${lines.length} series</strong>
                <span class="faint end">${plural(times.length, 'step')} of ${duration(data.step * SECOND)} · drag to zoom</span>
            </p>
            <${Chart} plot=${plot} height=${320} label="Chart over time" onCursor=${setCursor} />
        </section>
        <div class="scroll">
            <${Table} label="Series" rows=${lines} stale=${stale} columns=${[
                ['Series', line => html`
                    <button class="plain code" data-row aria-pressed=${String(line === picked)} onClick=${() => go({ series: line === picked ? '' : line.name })}>
                        <${Swatch} color=${line.color} />${line.name}${line.isHistogram && ' (its count)'}
                    </button>`],
                [at === undefined ? 'Last' : formatTime(times[at] * SECOND), line => (at === undefined ? line.texts.findLast(Boolean) : line.texts[at]), 'code number reading'],
            ]} />
        </div>`;
}
