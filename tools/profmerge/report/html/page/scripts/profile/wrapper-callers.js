/* The callers that a table names below a line in a thin wrapper. */
import {formatShare} from '../data/format.js';
import {samePlace} from '../data/model.js';
import {el} from '../ui/dom.js';
import {functionName, placeLink} from '../ui/widgets.js';

/**
 * The main callers of a line, if it is in a thin wrapper.
 * @param {Profile} profile
 * @param {Place} line
 * @param {Measure} measure
 */
export function wrapperCallers(profile, line, measure) {
    const wrapper = profile.wrappers.find(row => row.column === measure && samePlace(row, line));
    if (!wrapper)
        return null;
    const whole = wrapper.measure === measure ? '' : ` of its ${wrapper.measure}`;
    const named = (/** @type {string} */ before, /** @type {number} */ index) =>
        index >= 0 ? [before, functionName(profile.functions[index].name)] : [];
    return el('ul', 'wrapper-callers', wrapper.callers.map(caller => el('li', '',
        `${formatShare(caller.share, 1)}${whole} from `, placeLink(profile, caller), named(' in ', caller.function),
        named(', through ', caller.through))));
}
