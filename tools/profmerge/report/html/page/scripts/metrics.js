/* The names, meanings and units of the figures. */
import {digits, formatBytes, formatCount, formatTime} from './format.js';

/** @type {Record<Metric, {label: string, meaning: string}>} */
export const METRICS = {
    count: {label: 'Count', meaning: 'Times that the line ran'},
    cpu_ns: {label: 'CPU time', meaning: 'Own, library and system time'},
    own_ns: {label: 'Own time', meaning: 'CPU time in its own instructions'},
    library_ns: {label: 'Library time', meaning: 'CPU time in library code that it called'},
    system_ns: {label: 'System time', meaning: 'CPU time in the kernel'},
    wait_ns: {label: 'Wait time', meaning: 'Time blocked: sleep, I/O or a lock'},
    total_ns: {label: 'Total time', meaning: 'CPU and wait time, with that of project code that it called'},
    allocs: {label: 'Allocs', meaning: 'Heap blocks allocated'},
    alloc_bytes: {label: 'Allocated', meaning: 'Heap bytes allocated'},
    total_alloc_bytes: {label: 'Total alloc', meaning: 'Bytes allocated, with those of project code that it called'},
    peak_bytes: {label: 'Peak', meaning: 'Most bytes that were live at once'},
    live_bytes: {label: 'Live', meaning: 'Bytes still live at the end'},
    copy_bytes: {label: 'Copied', meaning: 'Bytes passed to memcpy, memmove and the strcpy family'},
};

export const ALL_METRICS = /** @type {Metric[]} */ (Object.keys(METRICS));

/** @type {Metric[]} */
export const CPU_PARTS = ['own_ns', 'library_ns', 'system_ns'];

/**
 * @param {Metric} metric
 * @param {number} value
 */
export function formatMetric(metric, value) {
    if (metric.endsWith('_ns'))
        return formatTime(value);
    return metric.endsWith('_bytes') ? formatBytes(value) : formatCount(value);
}

/**
 * @param {Metric} metric
 * @param {number} value
 */
export function exactMetric(metric, value) {
    return digits(value) + (metric.endsWith('_ns') ? ' ns' : metric.endsWith('_bytes') ? ' bytes' : '');
}

/**
 * Those of the metrics that the profile measured, and that are not zero throughout.
 * @param {Build} build
 * @param {Metric[]} metrics
 */
export function present(build, metrics) {
    return metrics.filter(metric => build.measured.includes(metric) && build.totals[metric] > 0);
}
