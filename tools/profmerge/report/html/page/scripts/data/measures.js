/* The table of measures. profmerge writes it into the page, from the one in profile/measures.c. */
import {digits, formatValue} from './format.js';

export const MEASURES = /** @type {Record<Measure, MeasureRow>} */ ({});

/**
 * The measures whose rows pass a test, in the table's order.
 * @param {(row: MeasureRow) => boolean} test
 */
export function measuresWhere(test = () => true) {
    return /** @type {Measure[]} */ (Object.keys(MEASURES)).filter(measure => test(MEASURES[measure]));
}

export function cpuParts() {
    return measuresWhere(row => row.is_cpu_part);
}

/**
 * @param {Measure} measure
 * @param {number} value
 */
export function formatMeasure(measure, value) {
    return formatValue(MEASURES[measure].quantity, value);
}

/**
 * @param {Measure} measure
 * @param {number} value
 */
export function exactMeasure(measure, value) {
    return digits(value) + {time: ' ns', bytes: ' bytes', count: ''}[MEASURES[measure].quantity];
}

/**
 * Whether some code was compiled with mode=full or mode=cost, which always record copies.
 * @param {Build} build
 */
export function recordsCosts(build) {
    return build.measured.includes('copy_bytes');
}

/**
 * Those of the measures that the profile measured, and that are not zero throughout.
 * @param {Build} build
 * @param {Measure[]} measures
 */
export function present(build, measures) {
    return measures.filter(measure => build.measured.includes(measure) && build.totals[measure] > 0);
}
