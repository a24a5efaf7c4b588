/* The function table. */
import {maximum} from './collections.js';
import {el, fill} from './dom.js';
import {counted, digits, formatCount, formatShare, formatTime} from './format.js';
import {METRICS, present} from './metrics.js';
import {shortName} from './names.js';
import {currentRoute, remember} from './route.js';
import {Table} from './table.js';
import {bar, card, figure, placeLink} from './widgets.js';

/** @typedef {import('./table.js').TableColumn<SourceFunction>} FunctionColumn */

/** @type {Metric[]} */
const FUNCTION_MEMORY = ['allocs', 'alloc_bytes', 'total_alloc_bytes', 'live_bytes', 'copy_bytes'];

/**
 * The columns that name a function and lead to its source.
 * @template Row
 * @param {(row: Row) => {build: Build, place: Place, name: string}} locate
 * @returns {import('./table.js').TableColumn<Row>[]}
 */
export function nameColumns(locate) {
    /** @param {Row} row */
    function nameCell(row) {
        const {build, place, name} = locate(row);
        const short = shortName(name);
        return [placeLink(build, place, el('code', {title: name}, short)),
            short !== name && el('code', {class: 'aside', title: name}, name)];
    }
    /** @param {Row} row */
    function placeKey(row) {
        const {build, place} = locate(row);
        return place.file < 0 ? '' : `${build.files[place.file].name}\0${String(place.line).padStart(10)}`;
    }
    return [
        {label: 'Function', kind: 'wide', cell: nameCell,
            sort: {name: 'name', key: row => shortName(locate(row).name).toLowerCase()}},
        {label: 'Line', kind: 'text', cell: row => placeLink(locate(row).build, locate(row).place),
            sort: {name: 'file', key: placeKey}},
    ];
}

/**
 * A card around a table of named rows, with a box that filters them.
 * @template {{name: string}} Row
 * @param {Table<Row>} table
 * @param {import('./dom.js').Child} tools
 */
export function functionCard(table, tools) {
    const all = table.rows;
    const count = el('span', {class: 'muted', role: 'status'});
    const box = el('input', {type: 'search', placeholder: 'Filter by name', 'aria-label': 'Filter by name'});
    function filter() {
        const wanted = box.value.toLowerCase();
        table.setRows(all.filter(row => row.name.toLowerCase().includes(wanted)));
        fill(count, counted(table.rows.length, 'function'));
    }
    box.value = currentRoute().get('filter') || '';
    box.addEventListener('input', () => {
        remember({filter: box.value || undefined});
        filter();
    });
    filter();
    return card('Functions', el('div', 'tools', count, box, tools), table.element);
}

/**
 * @param {Profile} profile
 * @param {Metric} metric
 * @returns {FunctionColumn}
 */
function metricColumn(profile, metric) {
    const shared = metric === 'cpu_ns' || metric === 'total_ns';
    const scale = maximum(profile.functions, fn => fn[metric]);
    /** @param {SourceFunction} fn */
    function cell(fn) {
        const value = figure(metric, fn[metric]);
        return !shared ? value : el('span', 'share', value, bar(metric, fn, scale),
            el('span', 'muted', formatShare(fn[metric], profile.totals[metric])));
    }
    return {
        ...METRICS[metric],
        label: metric === 'cpu_ns' ? 'Self CPU time' : METRICS[metric].label,
        cell: fn => fn[metric] > 0 && cell(fn),
        sort: {name: metric, key: fn => fn[metric]},
    };
}

/**
 * @param {Profile} profile
 * @returns {FunctionColumn[]}
 */
function callColumns(profile) {
    const perCall = (/** @type {SourceFunction} */ fn) => fn.calls ? fn.total_ns / fn.calls : 0;
    /** @type {FunctionColumn[]} */
    const columns = [
        {label: 'Calls', sort: {name: 'calls', key: fn => fn.calls === null ? -1 : fn.calls},
            cell: fn => fn.calls !== null && el('span', {title: digits(fn.calls)}, formatCount(fn.calls))},
        {label: 'Per call', meaning: 'Total time for each call', sort: {name: 'per_call', key: perCall},
            cell: fn => perCall(fn) > 0 && formatTime(perCall(fn))},
    ];
    return columns.slice(0, 1 + present(profile, ['total_ns']).length);
}

/**
 * @param {Profile} profile
 * @returns {View}
 */
export function functionsView(profile) {
    const metrics = (/** @type {Metric[]} */ wanted) =>
        present(profile, wanted).map(metric => metricColumn(profile, metric));
    const table = new Table([
        ...nameColumns((/** @type {SourceFunction} */ fn) => ({build: profile, place: fn, name: fn.name})),
        ...metrics(['cpu_ns', 'wait_ns', 'total_ns']),
        ...callColumns(profile),
        ...metrics(present(profile, ['cpu_ns']).length > 0 ? FUNCTION_MEMORY : ['count', ...FUNCTION_MEMORY]),
    ], [...profile.functions].sort((a, b) => b.count - a.count));
    table.sortAsRouted(present(profile, ['cpu_ns'])[0] || 'count');
    return {element: el('div', 'page one-table', functionCard(table, null))};
}
