// Figures for the eye. Stored values never come through here.

const SHORT = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });

export const count = number => number.toLocaleString('en');

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export const compact = number => (number !== 0 && (Math.abs(number) < 1e-4 || Math.abs(number) >= 1e15) ? number.toExponential(2) : COMPACT.format(number));

export const percent = (part, whole) => `${SHORT.format(whole ? (100 * part) / whole : 0)}%`;

function scaled(amount, units) {
    const [size, unit] = units.findLast(([least]) => amount >= least) ?? units[0];
    return `${SHORT.format(amount / size)} ${unit}`;
}

export const duration = micros => scaled(micros, [[1, 'µs'], [1e3, 'ms'], [1e6, 's'], [60e6, 'min'], [3600e6, 'h'], [86400e6, 'd']]);

export const bytes = size => scaled(size, ['B', 'KiB', 'MiB', 'GiB', 'TiB'].map((unit, power) => [1024 ** power, unit]));
