import { html, useMemo, useState } from '../lib/preact.js';
import { search } from '../core/api.js';
import { count, duration, plural } from '../core/format.js';
import { text } from '../core/json.js';
import { useLoad } from '../core/load.js';
import { name } from '../core/sql.js';
import { SECOND, formatTime, stepSeconds } from '../core/time.js';
import { LEVELS, levelOf } from '../logs/levels.js';
import { Chart, bars } from './chart.js';
import { Swatch } from './controls.js';

const MAX_BARS = 120;
const MAX_GROUPS = 100_000;
const WHOLE_NUMBERS = Array.from({ length: 13 }, (_, power) => [1, 2, 5].map(digit => digit * 10 ** power)).flat();

/** Counts a stream's rows by time and by the level in a field, as the slices arrive. Without a stream it does nothing. */
export function useHistogram({ org, type, stream, where, levelField, range }) {
    return useLoad(async (signal, show) => {
        if (!stream) return undefined;
        const step = stepSeconds(range, MAX_BARS);
        const level = levelField ? `, ${name(levelField)} AS zo_sql_level` : '';
        const sql = `SELECT histogram(_timestamp) AS zo_sql_key${level}, count(*) AS zo_sql_num
            FROM ${name(stream)} WHERE ${where} GROUP BY 1${level && ', 2'}`;
        const described = result => ({ ...result, range, step });
        return described(await search({ org, type, range, sql, size: MAX_GROUPS, histogram_interval: step }, signal, part => show(described(part))));
    }, [org, type, stream, where, levelField, range]);
}

const sum = numbers => numbers.reduce((total, number) => total + number, 0);

/** Every bucket of the range, as uPlot takes a bar's width from the distance to the next. */
function stack({ hits, range, step }) {
    const secondsOf = hit => Date.parse(`${hit.zo_sql_key}Z`) / 1000;
    const known = hits.length ? secondsOf(hits[0]) : 0;
    const first = known + Math.floor((range.from / SECOND - known) / step) * step;
    const times = Array.from({ length: Math.ceil((range.to / SECOND - first) / step) + 1 }, (_, index) => first + index * step);
    const counts = new Map(LEVELS.map(level => [level, times.map(() => 0)]));
    hits.forEach(hit => (counts.get(levelOf(text(hit.zo_sql_level)))[(secondsOf(hit) - first) / step] += hit.zo_sql_num));
    const levels = LEVELS.filter(level => sum(counts.get(level)) > 0);
    // The tallest is drawn first, and each further one over it.
    const series = levels.map((level, index) => ({
        values: times.map((_, bar) => sum(levels.slice(0, index + 1).map(below => counts.get(below)[bar])) || null),
        fill: level.color,
        width: 0,
        paths: bars,
        points: { show: false },
    })).reverse();
    return { range, times, series, levels, counts, scale: { range: (_, least, most) => [0, most || 1] }, axis: { incrs: WHOLE_NUMBERS } };
}

export function Histogram({ state: { data, stale, loading }, noun }) {
    const [cursor, setCursor] = useState();
    const plot = useMemo(() => data && stack(data), [data]);
    if (!plot) return html`<section class="histogram" />`;
    const bar = plot.times.findLastIndex(time => time <= cursor);
    const shown = level => (bar < 0 ? sum(plot.counts.get(level)) : plot.counts.get(level)[bar]);
    const total = plural(sum(plot.levels.map(shown)), noun);
    return html`
        <section class="histogram ${stale ? 'stale' : ''}">
            <div class="legend">
                <strong>${data.hits.length === MAX_GROUPS ? `At least ${total}` : total}</strong>
                ${plot.levels.map(level => html`<span><${Swatch} color=${level.color} />${level.name} ${count(shown(level))}</span>`)}
                <span class="faint end">
                    ${loading ? `${data.percent}% searched` : bar < 0 ? `${duration(data.step * SECOND)} a bar · drag to zoom` : formatTime(plot.times[bar] * SECOND)}
                </span>
            </div>
            <${Chart} plot=${plot} height=${124} label="Histogram over time" onCursor=${setCursor} />
        </section>`;
}
