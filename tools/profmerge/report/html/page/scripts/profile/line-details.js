/* What is known of the selected line: exact figures, and who called it and what it called. */
import {largest} from '../data/collections.js';
import {counted} from '../data/format.js';
import {MEASURES, exactMeasure, formatMeasure, measuresWhere, present} from '../data/measures.js';
import {shortName} from '../data/names.js';
import {el} from '../ui/dom.js';
import {markOf} from '../ui/marks.js';
import {placeLink} from '../ui/widgets.js';

const MOST_NEIGHBOURS = 4;

/**
 * Sampled times are rounded; exact figures keep every digit.
 * @param {Profile} profile
 * @param {Line} line
 */
function figureList(profile, line) {
    const shown = measuresWhere().filter(measure => profile.measured.includes(measure) &&
        (measure === 'count' ? line.has_count : line[measure] > 0));
    return el('dl', 'figure-list', shown.map(measure => el('div', {title: MEASURES[measure].meaning},
        el('dt', '', MEASURES[measure].label),
        el('dd', '', (MEASURES[measure].sampled ? formatMeasure : exactMeasure)(measure, line[measure]),
            markOf(measure, line), measure === 'cpu_ns' && ` (${counted(line.samples, 'sample')})`))));
}

/**
 * A list of the costliest links.
 * @param {string} title
 * @param {Measure} measure
 * @param {Link[]} links
 * @param {(link: Link) => HTMLElement} describe
 */
function neighbourList(title, measure, links, describe) {
    const costliest = largest(links, link => link[measure], MOST_NEIGHBOURS);
    return costliest.length > 0 && el('div', 'neighbours', el('h3', '', `${title} · ${MEASURES[measure].label}`),
        el('ul', '', costliest.map(link => el('li', '', el('b', '', formatMeasure(measure, link[measure])),
            describe(link)))));
}

/**
 * @param {Profile} profile
 * @param {Line} line
 * @param {Measure} measure
 */
function neighbours(profile, line, measure) {
    const here = (/** @type {Place} */ place) => place.file === line.file && place.line === line.line;
    const caller = (/** @type {Link} */ link) => ({file: link.caller_file, line: link.caller_line});
    const callers = profile.line_links.filter(here);
    const callees = profile.function_links.filter(link => here(caller(link)));
    /** @param {Link} link */
    function callee(link) {
        const fn = profile.functions[link.function];
        const library = link.library || '';
        return fn ? placeLink(profile, fn, shortName(fn.name)) :
            el('i', {title: `Library code: ${library}`}, shortName(library));
    }
    return [
        neighbourList('Called from', measure, callers, link => placeLink(profile, caller(link))),
        neighbourList('Calls', measure, callees, callee),
    ];
}

/**
 * @param {Profile} profile
 * @param {Place} place
 * @param {Line | undefined} line
 */
export function lineDetails(profile, place, line) {
    const fn = line && profile.functions[line.function];
    const title = el('h2', '', placeLink(profile, place), fn && el('span', {class: 'muted', title: fn.name}, fn.name));
    if (!line)
        return [el('div', 'details-main', title, el('p', 'muted', 'This line has no figures.'))];
    /* Callers and callees are shown by the first time or size that any of them has. */
    const costs = measuresWhere(row => row.has_paths && !row.is_cpu_part && row.quantity !== 'count');
    const lists = present(profile, costs).map(measure => neighbours(profile, line, measure));
    const firstFilled = lists.find(list => list.some(Boolean)) || [];
    return [el('div', 'details-main', title, figureList(profile, line)), ...firstFilled];
}
