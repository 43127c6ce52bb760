// A canvas cannot follow the theme, so each of these shows on both backgrounds.

export const AXIS = '#7d8590';
export const GRID = '#7d859026';

const SERIES = ['#3b82f6', '#f59e0b', '#10b981', '#a855f7', '#06b6d4', '#ec4899', '#84a817', '#f97316', '#6366f1', '#a1887f'];

export const seriesColor = index => SERIES[index % SERIES.length];

/** Gives the names colors that differ as far as there are enough. */
export function palette(names) {
    const order = [...new Set(names)].sort();
    return name => seriesColor(order.indexOf(name));
}
