import { html, useLayoutEffect, useRef } from '../lib/preact.js';
import uPlot from '../lib/uplot.js';
import { AXIS, GRID } from '../core/colors.js';
import { compact } from '../core/format.js';
import { SECOND, formatTime, isUtc, zoom } from '../core/time.js';

const AXES = { stroke: AXIS, font: '11px system-ui, sans-serif', grid: { stroke: GRID, width: 1 }, ticks: { show: false } };
const LEAST_DRAG_PIXELS = 4;
const DAY_SECONDS = 86400;

export const bars = uPlot.paths.bars({ size: [0.88], align: 1 });

function timeLabels(_plot, ticks, _axis, _space, step) {
    return ticks.map(seconds => {
        const time = formatTime(Math.round(seconds * 1000) * 1000, 3);
        if (step >= DAY_SECONDS || time.endsWith('00:00:00.000')) return time.slice(0, 10);
        return time.slice(11, step >= 60 ? 16 : step >= 1 ? 19 : 23);
    });
}

function zoomToSelection(plot) {
    const { left, width } = plot.select;
    if (width >= LEAST_DRAG_PIXELS) zoom(...[left, left + width].map(x => plot.posToVal(x, 'x') * SECOND));
    plot.setSelect({ width: 0, height: 0 }, false);
}

/**
 * A chart over time that zooms on drag. It is drawn anew when `plot` is another object, which has the range, the times
 * in seconds, uPlot's series with their values, and options for the axis of values.
 */
export function Chart({ plot: { range, times, series, scale = {}, axis = {} }, plot, height, label, onCursor }) {
    const frame = useRef();
    useLayoutEffect(() => {
        const size = () => ({ width: frame.current.clientWidth, height });
        const chart = new uPlot({
            ...size(),
            tzDate: seconds => (isUtc() ? uPlot.tzDate(new Date(seconds * 1000), 'Etc/UTC') : new Date(seconds * 1000)),
            legend: { show: false },
            cursor: { y: false, points: { show: false }, drag: { setScale: false } },
            scales: { x: { range: () => [range.from / SECOND, range.to / SECOND] }, y: scale },
            axes: [
                { ...AXES, size: 24, space: 90, values: timeLabels },
                { ...AXES, size: 56, values: (_, ticks) => ticks.map(compact), ...axis },
            ],
            series: [{}, ...series.map(({ values, ...options }) => options)],
            hooks: {
                setSelect: [zoomToSelection],
                setCursor: [({ cursor, posToVal }) => onCursor(cursor.left < 0 ? undefined : posToVal(cursor.left, 'x'))],
            },
        }, [times, ...series.map(({ values }) => values)], frame.current);
        const resizing = new ResizeObserver(() => requestAnimationFrame(() => frame.current && chart.setSize(size())));
        resizing.observe(frame.current);
        return () => {
            resizing.disconnect();
            chart.destroy();
        };
    }, [plot, isUtc()]);
    return html`<div class="chart" ref=${frame} role="img" aria-label=${label} style=${{ height: `${height}px` }} />`;
}
