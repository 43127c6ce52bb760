// Times are epoch microseconds, which JavaScript's numbers hold exactly until the year 2255.

import { useMemo } from '../lib/preact.js';
import { go, param, refreshCount } from './route.js';

export const SECOND = 1e6;
const UNITS = { s: SECOND, m: 60 * SECOND, h: 3600 * SECOND, d: 86400 * SECOND };
const STEPS = ['1s', '2s', '5s', '10s', '15s', '30s', '1m', '2m', '5m', '10m', '15m', '30m', '1h', '2h', '3h', '6h', '12h', '1d'];
const DEFAULT_SPAN = '1h';

/** Of a span such as 15m; otherwise NaN. */
export function lengthOf(span) {
    const [, amount, unit] = span.match(/^([1-9]\d{0,4})([smhd])$/) ?? [];
    return amount * UNITS[unit];
}

/** The span that ends now, unless the URL has a fixed range. */
export function recentSpan() {
    const [from, to] = [param('from'), param('to')];
    if (/^\d{1,16}$/.test(from) && /^\d{1,16}$/.test(to) && Number(from) < Number(to)) return undefined;
    return lengthOf(param('range')) ? param('range') : DEFAULT_SPAN;
}

export function currentRange() {
    const now = Date.now() * 1000;
    const span = recentSpan();
    return span ? { from: Math.max(0, now - lengthOf(span)), to: now } : { from: Number(param('from')), to: Number(param('to')) };
}

/** Stands still until the question changes, so that all parts of a view agree. */
export const useRange = (...question) =>
    useMemo(currentRange, [JSON.stringify([recentSpan(), param('from'), param('to'), refreshCount(), question])]);

export const fixedRange = (from, to) => ({ range: '', from: Math.max(0, Math.floor(from)), to: Math.ceil(to) });

export const zoom = (from, to) => go(fixedRange(from, to));

/** The round number of seconds that cuts the range into at most that many pieces. */
export function stepSeconds({ from, to }, pieces) {
    const least = (to - from) / pieces;
    return (STEPS.map(lengthOf).find(step => step >= least) ?? Math.ceil(least / UNITS.d) * UNITS.d) / SECOND;
}

export const isUtc = () => param('tz') === 'utc';

/** 2026-03-01 10:05:00.123, with that many digits of the second. */
export function formatTime(micros, digits = 0) {
    const millis = Math.floor(micros / 1000);
    const shown = new Date(millis - (isUtc() ? 0 : new Date(millis).getTimezoneOffset() * 60_000));
    const fraction = String(micros % SECOND).padStart(6, '0').slice(0, digits);
    return shown.toISOString().slice(0, 19).replace('T', ' ') + (digits ? `.${fraction}` : '');
}

/** Reads what a datetime-local input holds. */
export const parseTime = text => new Date(isUtc() ? `${text}Z` : text).getTime() * 1000;
