/* What is known of the selected line: exact figures, and who called it and what it called. */
import {groupBy, largest, sum} from './collections.js';
import {el} from './dom.js';
import {counted} from './format.js';
import {ALL_METRICS, METRICS, exactMetric, formatMetric, present} from './metrics.js';
import {shortName} from './names.js';
import {placeLink} from './widgets.js';

const MOST_NEIGHBOURS = 4;

/**
 * Sampled times are rounded; exact figures keep every digit.
 * @param {Profile} profile
 * @param {Line} line
 */
function figureList(profile, line) {
    const shown = ALL_METRICS.filter(metric => profile.measured.includes(metric) &&
        (metric === 'count' ? line.has_count : line[metric] > 0));
    return el('dl', 'figure-list', shown.map(metric => el('div', {title: METRICS[metric].meaning},
        el('dt', '', METRICS[metric].label),
        el('dd', '', (metric.endsWith('_ns') ? formatMetric : exactMetric)(metric, line[metric]),
            metric === 'cpu_ns' && ` (${counted(line.samples, 'sample')})`))));
}

/**
 * What passed through a line, summed for each neighbour on the calling paths. A recursive path counts only where it
 * first meets the line with that neighbour.
 * @param {Profile} profile
 * @param {Metric} metric
 * @param {(node: CallNode) => string | null} neighbour Names the neighbour at a node of interest.
 */
function neighbourCosts(profile, metric, neighbour) {
    const {nodes} = profile;
    const totals = nodes.map(node => node[metric]);
    for (let index = nodes.length - 1; index > 0; index--)
        totals[nodes[index].parent] += totals[index];
    const keys = nodes.map((node, index) => index > 0 ? neighbour(node) : null);
    /** @param {number} index */
    function outermost(index) {
        let above = nodes[index].parent;
        while (above > 0 && keys[above] !== keys[index])
            above = nodes[above].parent;
        return above <= 0;
    }
    const met = [...keys.keys()].filter(index => keys[index] !== null && outermost(index));
    const groups = [...groupBy(met, index => keys[index]).values()];
    const costs = groups.map(group => ({node: nodes[group[0]], value: sum(group, index => totals[index])}));
    return largest(costs, cost => cost.value, MOST_NEIGHBOURS);
}

/**
 * @param {string} title
 * @param {Metric} metric
 * @param {{node: CallNode, value: number}[]} costs
 * @param {(node: CallNode) => HTMLElement} describe
 */
function neighbourList(title, metric, costs, describe) {
    return costs.length > 0 && el('div', 'neighbours', el('h3', '', `${title} · ${METRICS[metric].label}`),
        el('ul', '', costs.map(({node, value}) => el('li', '', el('b', '', formatMetric(metric, value)),
            describe(node)))));
}

/**
 * @param {Profile} profile
 * @param {Line} line
 * @param {Metric} metric
 */
function neighbours(profile, line, metric) {
    const here = (/** @type {CallNode} */ node) => node.file === line.file && node.line === line.line;
    const parent = (/** @type {CallNode} */ node) => profile.nodes[node.parent];
    const callers = neighbourCosts(profile, metric, node =>
        here(node) && node.parent > 0 ? `${parent(node).file}:${parent(node).line}` : null);
    const callees = neighbourCosts(profile, metric, node =>
        here(parent(node)) ? `${node.function} ${node.library}` : null);
    /** @param {CallNode} node */
    function callee(node) {
        const fn = profile.functions[node.function];
        const library = node.library || '';
        return fn ? placeLink(profile, fn, shortName(fn.name)) :
            el('i', {title: `Library code: ${library}`}, shortName(library));
    }
    return [
        neighbourList('Called from', metric, callers, node => placeLink(profile, parent(node))),
        neighbourList('Calls', metric, callees, callee),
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
    const lists = present(profile, ['cpu_ns', 'wait_ns', 'alloc_bytes']).map(metric =>
        neighbours(profile, line, metric));
    const firstFilled = lists.find(list => list.some(Boolean)) || [];
    return [el('div', 'details-main', title, figureList(profile, line)), ...firstFilled];
}
