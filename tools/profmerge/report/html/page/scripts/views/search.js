/* Search, in function names, paths and source text. The query is plain text, and case does not matter. */
import {counted, formatCount} from '../data/format.js';
import {MEASURES} from '../data/measures.js';
import {el} from '../ui/dom.js';
import {snippet} from '../ui/highlight.js';
import {markOf} from '../ui/marks.js';
import {currentRoute, sourceLink} from '../ui/route.js';
import {Table} from '../ui/table.js';
import {card, emptyNotice, figure, placeLink} from '../ui/widgets.js';
import {nameColumns} from './functions.js';

/**
 * @typedef {object} Searched
 * @property {Build} build
 * @property {string} label Tells builds apart; empty if there is one.
 * @property {Line[]} lines Their figures rank the lines that are found.
 */

const RESULT_ROWS = 25;

/**
 * @param {string} title
 * @param {string} noun
 * @param {Table<any>} table
 */
function resultCard(title, noun, table) {
    return table.rows.length > 0 && card(title, el('span', 'muted', counted(table.rows.length, noun)), table.element);
}

/**
 * @template {Figures & {slowed: number}} Row
 * @param {Build} build
 * @returns {import('../ui/table.js').TableColumn<Partial<Row>>[]}
 */
function costColumns(build) {
    const measures = /** @type {Measure[]} */ (['cpu_ns', build.work])
        .filter(measure => build.measured.includes(measure));
    return measures.map(measure => ({...MEASURES[measure], cell(row) {
        const value = row[measure];
        return Boolean(value) && el('span', '', figure(measure, Number(value)), markOf(measure, row));
    }}));
}

/**
 * @param {Build} build
 * @returns {(a: Partial<Figures>, b: Partial<Figures>) => number}
 */
function hottestFirst({heat, work}) {
    return (a, b) => (b[heat] || 0) - (a[heat] || 0) || (b[work] || 0) - (a[work] || 0);
}

/**
 * @param {Build} build
 * @param {RegExp} pattern
 */
function foundFunctions(build, pattern) {
    const columns = nameColumns((/** @type {SourceFunction} */ fn) => ({build, place: fn, name: fn.name}))
        .map(column => ({...column, sort: undefined}));
    const rows = build.functions.filter(fn => pattern.test(fn.name)).sort(hottestFirst(build));
    return new Table([...columns, ...costColumns(build)], rows, RESULT_ROWS);
}

/**
 * A query may also be a place, such as `main.c:12`.
 * @param {Build} build
 * @param {string} query
 */
function foundFiles(build, query) {
    const [, name, number] = /^([^]*?)(?::(\d+))?$/.exec(query) || [];
    const line = Number(number) || undefined;
    /** @type {import('../ui/table.js').TableColumn<SourceFile>[]} */
    const columns = [
        {label: 'File', kind: 'wide', cell: file => el('a', {href: sourceLink(file, line)},
            el('code', '', line ? `${file.path}:${line}` : file.path))},
        {label: 'Lines', cell: file => formatCount(file.text.length)},
    ];
    const rows = build.files.filter(file => file.path.toLowerCase().includes(name.toLowerCase()));
    return new Table(columns, rows, RESULT_ROWS);
}

/**
 * @param {Searched} searched
 * @param {RegExp} pattern
 */
function foundLines({build, lines}, pattern) {
    /** @type {Map<number, Place & Partial<Figures>>[]} */
    const found = build.files.map(() => new Map());
    for (const file of build.files) {
        file.text.forEach((text, index) => {
            if (pattern.test(text))
                found[file.index].set(index + 1, {file: file.index, line: index + 1});
        });
    }
    for (const line of lines) {
        if (found[line.file].has(line.line))
            found[line.file].set(line.line, line);
    }
    /** @type {import('../ui/table.js').TableColumn<Place & Partial<Figures>>[]} */
    const columns = [
        {label: 'Line', kind: 'text', cell: row => placeLink(build, row)},
        {label: 'Code', kind: 'wide', cell: row => snippet(build.files[row.file], row.line)},
        ...lines.length > 0 ? costColumns(build) : [],
    ];
    return new Table(columns, found.flatMap(places => [...places.values()]).sort(hottestFirst(build)), RESULT_ROWS);
}

/**
 * @param {Searched[]} builds
 * @returns {View}
 */
export function searchView(builds) {
    const query = (currentRoute().get('q') || '').trim();
    if (!query)
        return {element: emptyNotice('Type a function name, a file, file:line, or any text of the source.')};
    const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
    const cards = builds.flatMap(searched => [
        resultCard(`Functions${searched.label}`, 'function', foundFunctions(searched.build, pattern)),
        resultCard(`Files${searched.label}`, 'file', foundFiles(searched.build, query)),
        resultCard(`Lines${searched.label}`, 'line', foundLines(searched, pattern)),
    ]);
    return {element: cards.some(Boolean) ? el('div', 'page', cards) : emptyNotice(`Nothing matches “${query}”.`)};
}
