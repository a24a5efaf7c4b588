/* The marks beside doubtful figures, and the notes that explain them. profmerge decides what is marked, and writes the
 * notes into the page: see report/legend.h. */
import {MEASURES} from '../data/measures.js';
import {el} from './dom.js';
import {footnote} from './widgets.js';

export const MARK_NOTES = {slowed: '', unsure: '', estimate: ''};

/** @param {Measure} measure */
export function holdsCpuTime(measure) {
    return measure === 'cpu_ns' || measure === 'total_ns' || MEASURES[measure].is_cpu_part;
}

/**
 * The mark for a figure of code that has time in a loop that counting slowed. Only a CPU time gets one.
 * @param {Measure} measure
 * @param {number | boolean | undefined} slowed
 */
export function slowedMark(measure, slowed) {
    return Boolean(slowed) && holdsCpuTime(measure) && el('strong', {class: 'mark', title: MARK_NOTES.slowed}, '*');
}

/**
 * The mark, if any, for a figure of a line or a function.
 * @param {Measure} measure
 * @param {{slowed?: number, count_unsure?: number}} row
 */
export function markOf(measure, row) {
    if (measure === 'count')
        return Boolean(row.count_unsure) && el('strong', {class: 'mark', title: MARK_NOTES.unsure}, '?');
    return slowedMark(measure, row.slowed);
}

/**
 * The notes for a view that shows these figures of these rows.
 * @param {Measure[]} measures
 * @param {{slowed?: number, count_unsure?: number}[]} rows
 */
export function markNotes(measures, rows) {
    return [
        ...measures.some(holdsCpuTime) && rows.some(row => row.slowed) ? [MARK_NOTES.slowed] : [],
        ...measures.includes('count') && rows.some(row => row.count_unsure) ? [MARK_NOTES.unsure] : [],
        ...measures.includes('instructions') ? [MARK_NOTES.estimate] : [],
    ];
}

/**
 * Those notes, for the foot of a card.
 * @param {Measure[]} measures
 * @param {{slowed?: number, count_unsure?: number}[]} rows
 */
export function markFootnotes(measures, rows) {
    return markNotes(measures, rows).map(note => footnote(`Note: ${note}.`));
}
