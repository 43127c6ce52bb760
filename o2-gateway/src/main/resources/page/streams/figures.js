import { bytes, count } from '../core/format.js';
import { formatTime } from '../core/time.js';

const MIB = 2 ** 20;

/** Each is a heading and what it makes of a stream's statistics. */
export const FIGURES = [
    ['Rows', stats => count(stats.doc_num)],
    ['As sent', stats => bytes(stats.storage_size * MIB)],
    ['Stored', stats => bytes(stats.compressed_size * MIB)],
    ['Compression', stats => (stats.compressed_size ? `${(stats.storage_size / stats.compressed_size).toFixed(1)}×` : '–')],
    ['Index', stats => bytes(stats.index_size * MIB)],
    ['Files', stats => count(stats.file_num)],
    ['Oldest', stats => (stats.doc_num ? formatTime(stats.doc_time_min) : '–')],
    ['Newest', stats => (stats.doc_num ? formatTime(stats.doc_time_max) : '–')],
];
