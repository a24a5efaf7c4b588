/* The columns of figures that stand beside the source. */
import {sparkline} from './chart.js';
import {maximum} from './collections.js';
import {el} from './dom.js';
import {formatRate, formatShare} from './format.js';
import {METRICS, exactMetric, formatMetric} from './metrics.js';
import {bar} from './widgets.js';

/** @typedef {{label: string, meaning: string, width: number, cell: (line: Line) => HTMLElement}} SourceColumn */

/** @typedef {'all' | 'time' | 'memory'} ColumnSet */

/** @type {Metric[]} */
const HEAP_COLUMNS = ['allocs', 'alloc_bytes', 'peak_bytes', 'live_bytes'];
const STRONG_SHARE = 0.1;

/**
 * @param {Profile} profile
 * @param {Metric} metric
 * @returns {SourceColumn}
 */
function barColumn(profile, metric) {
    const scale = maximum(profile.lines, line => line[metric]);
    const text = (/** @type {number} */ value) =>
        metric === 'cpu_ns' ? formatShare(value, profile.totals.cpu_ns) : formatMetric(metric, value);
    return {
        ...METRICS[metric],
        width: metric === 'cpu_ns' ? 116 : 100,
        cell: line => line[metric] === 0 ? el('span') :
            el('span', {class: 'share', 'data-metric': metric}, bar(metric, line, scale),
                el('span', {title: formatMetric(metric, line[metric])}, text(line[metric]))),
    };
}

/**
 * A figure that is a large part of the profile's is set in bold.
 * @param {Profile} profile
 * @param {Metric} metric
 * @param {(value: number) => string} format
 * @returns {SourceColumn}
 */
function plainColumn(profile, metric, format = value => formatMetric(metric, value)) {
    /** @param {Line} line */
    function cell(line) {
        const value = line[metric];
        if (metric === 'count' ? !line.has_count : value === 0)
            return el('span');
        const strong = value > 0 && value >= STRONG_SHARE * profile.totals[metric];
        return el('span', {class: strong && 'strong', title: exactMetric(metric, value), 'data-metric': metric},
            format(value));
    }
    return {...METRICS[metric], width: metric === 'count' || metric === 'allocs' ? 54 : 68, cell};
}

/**
 * @param {Profile} profile
 * @returns {SourceColumn}
 */
function copyColumn(profile) {
    if (profile.wall_ns === 0)
        return plainColumn(profile, 'copy_bytes');
    const column = plainColumn(profile, 'copy_bytes', bytes => formatRate(bytes * 1e9 / profile.wall_ns));
    return {...column, label: 'Copy rate', meaning: `${column.meaning}, for each second of the run`, width: 80};
}

/**
 * For each line of a file that has a timeline, that of the process in which it held most.
 * @param {Profile} profile
 * @param {SourceFile} file
 */
function lineTimelines(profile, file) {
    /** @type {Map<number, {points: Point[], peak: number, duration: number}>} */
    const found = new Map();
    for (const {timelines, wall_ns: duration} of profile.processes) {
        for (const {line, points} of timelines ? timelines.lines.filter(held => held.file === file.index) : []) {
            const peak = maximum(points, point => point[1]);
            if (peak > (found.get(line) || {peak: 0}).peak)
                found.set(line, {points, peak, duration});
        }
    }
    return found;
}

/**
 * @param {Profile} profile
 * @param {SourceFile} file
 * @returns {SourceColumn[]}
 */
function sparklineColumns(profile, file) {
    const timelines = lineTimelines(profile, file);
    /** @param {Line} line */
    function cell(line) {
        const timeline = timelines.get(line.line);
        return timeline ? sparkline(timeline.points, timeline.duration) : el('span');
    }
    return timelines.size > 0 ? [{label: 'Memory', meaning: 'Live bytes over time', width: 64, cell}] : [];
}

/**
 * The columns in which some line of the file has a figure.
 * @param {Profile} profile
 * @param {SourceFile} file
 * @param {Line[]} lines The file's.
 * @param {ColumnSet} set
 */
export function sourceColumns(profile, file, lines, set) {
    const used = (/** @type {Metric} */ metric) => profile.measured.includes(metric) &&
        lines.some(line => metric === 'count' ? line.has_count : line[metric] > 0);
    const columns = (/** @type {Metric[]} */ metrics, /** @type {typeof barColumn} */ column = plainColumn) =>
        metrics.filter(used).map(metric => column(profile, metric));
    const time = [...columns(['cpu_ns', 'wait_ns'], barColumn), ...columns(['total_ns'])];
    const memory = [
        ...columns(set === 'memory' ? [...HEAP_COLUMNS, 'total_alloc_bytes'] : HEAP_COLUMNS),
        ...sparklineColumns(profile, file),
        ...columns(['copy_bytes'], copyColumn),
    ];
    return [...set === 'memory' ? [] : time, ...columns(['count']), ...set === 'time' ? [] : memory];
}
