/* The overview's account of where threads were when their process was cut short. Threads that stood at the end of the
 * same calling path are shown together, and those that may have ended the process come first. */
import {groupBy} from '../data/collections.js';
import {counted, formatCount} from '../data/format.js';
import {samePlace} from '../data/model.js';
import {el} from '../ui/dom.js';
import {snippet} from '../ui/highlight.js';
import {Table} from '../ui/table.js';
import {card, footnote, functionName, inFunction, placeLink} from '../ui/widgets.js';
import {processName} from './memory-card.js';

const GROUP_ROWS = 10;
const NAMED_THREADS = 4;
const NAMED_LABELS = 4;

/**
 * @param {string[]} items
 * @param {number} limit
 */
function someOf(items, limit) {
    const left = items.length - limit;
    return items.slice(0, limit).join(', ') + (left > 0 ? ` and ${formatCount(left)} more` : '');
}

/**
 * "Thread 4711 (main)", or "12 threads (worker): 4712, 4713 and 10 more".
 * @param {Profile} profile
 * @param {Stop[]} group
 */
function threadsText(profile, group) {
    const labels = [...new Set(group.flatMap(({label}) => label === null ? [] : [label]))];
    const labelled = labels.length > 0 ? ` (${someOf(labels, NAMED_LABELS)})` : '';
    const processes = new Set(group.map(stop => stop.process));
    const owner = profile.processes.length === 1 ? '' : ` of ${processes.size > 1 ?
        counted(processes.size, 'process') : processName(profile.processes[group[0].process]).toLowerCase()}`;
    const ids = someOf(group.map(({tid}) => String(tid)), NAMED_THREADS);
    return group.length === 1 ? `Thread ${ids}${labelled}${owner}` :
        `${counted(group.length, 'thread')}${labelled}${owner}: ${ids}`;
}

/**
 * What the innermost call had called. Only calls are on the stack, so the line inside that function is not known.
 * @param {Profile} profile
 * @param {StopPath} path
 * @returns {import('../ui/dom.js').Child[]}
 */
function whereabouts(profile, {call, stack: [innermost]}) {
    if (call !== null)
        return ['in ', el('i', '', functionName(call))];
    if (!innermost)
        return ['in its first function or outside the project, with no call in progress'];
    const callees = new Set(profile.calls.filter(made => samePlace(made, innermost)).map(made => made.callee));
    const named = [...callees].map(index => profile.functions[index]).map(fn =>
        fn ? placeLink(profile, fn, functionName(fn.name)) : 'a function called through a pointer');
    return named.length === 0 ? ['in a function of the project'] :
        named.flatMap((name, at) => [at === 0 ? 'in ' : ' or ', name]);
}

/**
 * @param {Profile} profile
 * @param {Stop[]} group
 * @param {boolean} open
 */
function groupCell(profile, group, open) {
    const {verdict, path: index} = group[0];
    const path = profile.stop_paths[index];
    const [innermost] = path.stack;
    const frames = path.stack.map(frame => el('li', 'pieces', placeLink(profile, frame),
        inFunction(profile.functions[frame.function].name), snippet(profile.files[frame.file], frame.line)));
    const headline = [verdict && el('span', 'badge failed', verdict), ' ',
        el('b', '', threadsText(profile, group)), ' ', ...whereabouts(profile, path)];
    if (!innermost)
        return el('p', 'stop', headline);
    return el('details', {class: 'stop', open},
        el('summary', '', headline, el('span', 'when-closed', ', from ', placeLink(profile, innermost))),
        el('ol', '', frames));
}

/** @param {Profile} profile */
export function hasSuspect(profile) {
    return profile.stops.some(stop => stop.verdict);
}

/** @param {Profile} profile */
export function stopCard(profile) {
    const groups = [...groupBy(profile.stops, stop => `${stop.path} ${stop.verdict}`).values()]
        .sort((a, b) => a[0].doubt - b[0].doubt || a.length - b.length);
    /** @type {import('../ui/table.js').TableColumn<Stop[]>} */
    const column = {label: 'Threads, and their calls in progress, innermost first', kind: 'wide',
        cell: group => groupCell(profile, group, group === groups[0])};
    return groups.length > 0 && card('Where each thread was', null, new Table([column], groups, GROUP_ROWS).element,
        footnote(profile.stops.some(({verdict, doubt}) => verdict && doubt > 0) && profile.verdict_note));
}
