/* The source view: one file, with figures beside its lines. */
import {groupBy, largest, maximum, sum} from './collections.js';
import {el} from './dom.js';
import {formatShare} from './format.js';
import {sourceCode} from './highlight.js';
import {lineDetails} from './line-details.js';
import {listingView} from './listing-view.js';
import {ALL_METRICS, CPU_PARTS, present} from './metrics.js';
import {Regions} from './regions.js';
import {chosen, currentRoute, routedFile, sourceLink} from './route.js';
import {sourceColumns} from './source-columns.js';
import {emptyNotice, linkMenu, linkPicker, timeLegend} from './widgets.js';

/** @typedef {import('./source-columns.js').ColumnSet} ColumnSet */

/** @type {Record<ColumnSet, string>} */
const COLUMN_SETS = {all: 'All figures', time: 'Time', memory: 'Memory'};

/* A line is hot if it has this share of any total, or this share of the highest count. */
const HOT_SHARE = 0.005;
const HOT_COUNT_SHARE = 0.05;
const NUMBER_PIXELS = 56;
const BRACKET_PIXELS = 6;

/**
 * The lines that are not folded. In a file with no hot line, they are those that ran.
 * @param {Profile} profile
 * @param {Line[]} lines
 */
function hotLines(profile, lines) {
    const topCount = maximum(profile.lines, line => line.count);
    const limits = present(profile, ALL_METRICS).map(metric =>
        ({metric, least: metric === 'count' ? HOT_COUNT_SHARE * topCount : HOT_SHARE * profile.totals[metric]}));
    const hot = lines.filter(line => limits.some(({metric, least}) => line[metric] >= least));
    return hot.length > 0 ? hot : lines.filter(line => line.count > 0);
}

/**
 * The files with their lines, hottest first.
 * @param {Profile} profile
 * @param {Metric} metric
 */
function rankFiles(profile, metric) {
    const linesByFile = groupBy(profile.lines, line => line.file);
    return profile.files.map(file => {
        const lines = linesByFile.get(file.index) || [];
        return {file, lines, cost: sum(lines, line => line[metric]), count: sum(lines, line => line.count)};
    }).sort((a, b) => b.cost - a.cost || b.count - a.count);
}

/**
 * @param {SourceFile} file
 * @param {number} line
 */
export function lineNumberLink(file, line) {
    return el('a', {class: 'number', href: sourceLink(file, line), tabindex: -1}, String(line));
}

/**
 * @param {Profile} profile
 * @param {SourceFile} file
 * @param {Line[]} lines
 * @param {ColumnSet} set
 */
function fileRows(profile, file, lines, set) {
    const length = Math.max(file.text.length, maximum(lines, line => line.line));
    const byNumber = new Map(lines.map(line => [line.line, line]));
    const columns = sourceColumns(profile, file, lines, set);
    const regions = new Regions(profile, file, length);
    const hot = hotLines(profile, lines).filter(line => line.line > 0);
    const topCpu = maximum(profile.lines, line => line.cpu_ns);

    /** @param {number} index */
    function drawRow(index) {
        const line = byNumber.get(index + 1);
        const neverRan = line && line.has_count && line.count === 0;
        const style = line && line.cpu_ns > 0 && `--heat: ${(line.cpu_ns / topCpu).toFixed(3)}`;
        return el('div', {class: neverRan ? 'row never-ran' : 'row', style, title: neverRan ? 'Never ran' : undefined},
            columns.map(column => line ? column.cell(line) : el('span')),
            lineNumberLink(file, index + 1), regions.brackets(index + 1), sourceCode(file, index + 1));
    }

    const rows = {
        length,
        notable: hot.map(line => line.line - 1),
        landmarks: hot.flatMap(line => regions.around[line.line].map(region => region.first - 1)),
        heading: el('div', 'row heading', columns.map(({label, meaning}) => el('span', {title: meaning}, label)),
            el('span', '', 'Line')),
        drawRow,
        captions: (/** @type {number} */ index) => regions.captions(index + 1),
    };
    const widths = [...columns.map(column => column.width), NUMBER_PIXELS, (regions.depth + 1) * BRACKET_PIXELS];
    const style = `--columns: ${widths.join('px ')}px 1fr; --code-start: ${sum(widths, width => width)}px; ` +
        `--brackets: ${widths[widths.length - 1]}px`;
    return {rows, byNumber, style};
}

function routedColumnSet() {
    return chosen('figures', /** @type {ColumnSet[]} */ (Object.keys(COLUMN_SETS)));
}

/** @param {ColumnSet} current */
function columnPicker(current) {
    return linkPicker('Columns', Object.entries(COLUMN_SETS).map(([set, text]) =>
        ({text, changes: {figures: set}, current: set === current})));
}

/** @returns {View} */
export function missingFileView() {
    return {element: emptyNotice(`This report has no file ${currentRoute().get('file')}.`)};
}

/**
 * @param {Profile} profile
 * @returns {View}
 */
export function sourceView(profile) {
    const metric = present(profile, ['cpu_ns'])[0] || 'count';
    const ranked = rankFiles(profile, metric);
    if (ranked.length === 0)
        return {element: emptyNotice('This profile has no source. Compile with -fplugin=lineprof.so.')};
    const routed = () => currentRoute().has('file') ? routedFile(profile.files) : ranked[0].file;
    const wanted = routed();
    const shown = ranked.find(entry => entry.file === wanted);
    if (!shown)
        return missingFileView();
    const {file, lines} = shown;
    const set = routedColumnSet();
    const {rows, byNumber, style} = fileRows(profile, file, lines, set);
    const [hottest] = largest(lines, line => line[metric], 1);
    const menu = linkMenu('File', ranked.map(entry => ({
        text: `${entry.file.name} · ${formatShare(entry.cost, profile.totals[metric])}`,
        link: sourceLink(entry.file),
        current: entry.file === file,
    })));
    return listingView({
        rows,
        style,
        tools: [menu, el('span', {class: 'path', title: file.path}, file.path),
            timeLegend(present(profile, [...CPU_PARTS, 'wait_ns'])),
            profile.measured.length > 1 && columnPicker(set)],
        notes: file.note ? [file.note] : [],
        firstRow: hottest ? hottest.line - 1 : -1,
        routedRow: () => routed() === file && routedColumnSet() === set ? Number(currentRoute().get('line')) - 1 : null,
        routeOf: index => ({file: file.path, version: file.version || undefined, line: index + 1}),
        details: index => lineDetails(profile, {file: file.index, line: index + 1}, byNumber.get(index + 1)),
    });
}
