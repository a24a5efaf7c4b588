/* What became of each function's text, told from its lines. */
import {SIDES} from './changes.js';

/** @typedef {LineStatus | 'moved'} Status */

/** @param {AlignedRow} row */
export function textChanged({status}) {
    return status === 'edited' || status === 'added' || status === 'removed';
}

/**
 * A line can be both edited and moved.
 * @param {AlignedRow} row
 * @returns {Status[]}
 */
export function lineStatuses({status, moved}) {
    return moved ? [status, 'moved'] : [status];
}

/**
 * For each file of a build, the rows of the lines that changed or moved, by line number.
 * @param {Comparison} comparison
 * @param {Side} side
 */
function touchedLines(comparison, side) {
    return new Map(comparison.files.map(pair => [pair[side],
        new Map(pair.rows.filter(row => row[side] && (row.moved || textChanged(row))).map(row => [row[side], row]))]));
}

/**
 * A function is edited if one of its lines was edited, added or removed, and moved if the line of its name moved.
 * @param {Comparison} comparison
 * @returns {(row: ChangeRow) => Status[]}
 */
export function functionStatuses(comparison) {
    const touched = {old: touchedLines(comparison, 'old'), new: touchedLines(comparison, 'new')};
    /**
     * @param {ChangeRow} row
     * @param {Side} side
     */
    function changesIn(row, side) {
        const fn = comparison[side].functions[side === 'old' ? row.old_function : row.new_function];
        const lines = fn && touched[side].get(fn.file);
        if (!lines || lines.size === 0)
            return {edited: false, moved: false};
        const span = fn.last_line - fn.first_line + 1;
        /* A #line directive can make a span far longer than the file. */
        const numbers = span < lines.size ? Array.from({length: span}, (_, at) => fn.first_line + at) :
            [...lines.keys()].filter(line => fn.first_line <= line && line <= fn.last_line);
        const own = numbers.flatMap(line => lines.get(line) || []);
        return {edited: own.some(textChanged), moved: own.some(line => line.moved && line[side] === fn.line)};
    }
    return row => {
        if (row.status !== 'same')
            return [row.status];
        const sides = SIDES.map(side => changesIn(row, side));
        const kinds = /** @type {const} */ (['edited', 'moved']);
        return kinds.filter(kind => sides.some(side => side[kind]));
    };
}
