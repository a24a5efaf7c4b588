/* The side-by-side view: a file in both builds, with one figure and its change for each line. */
import {largest, maximum, sum} from '../data/collections.js';
import {MEASURES} from '../data/measures.js';
import {lineNumberLink, missingFileView, numberWidth} from '../profile/source.js';
import {el} from '../ui/dom.js';
import {sourceCode} from '../ui/highlight.js';
import {listingView} from '../ui/listing-view.js';
import {markNotes} from '../ui/marks.js';
import {chosen, currentRoute, linkTo, routedFile, sourceLink} from '../ui/route.js';
import {detailList, emptyNotice, figure, linkMenu, measurePicker, placeLink} from '../ui/widgets.js';
import {SIDES, changeOf, differenceMark, growthOf, hasFigure, locateRow, routedColumn, sideMark, statusTag,
    usedColumns} from './changes.js';
import {sideLabel, sideTitle} from './diff-overview.js';
import {lineStatuses, textChanged} from './statuses.js';

/** @type {Partial<Record<LineStatus, string>>} */
const STATUS_SIGNS = {edited: '~', added: '+', removed: '−'};
const MOVED_SIGN = '↕';

/**
 * No less than the width of a line in letters, whatever its tabs and other scripts take.
 * @param {string} text
 */
function lettersWide(text) {
    return text.length + 5 * (text.match(/[^ -~]/g) || []).length;
}

/**
 * For each build and each of its files, the figures by line number.
 * @param {Comparison} comparison
 */
function indexChanges(comparison) {
    const index = (/** @type {Side} */ side) => {
        /** @type {Map<number, ChangeRow>[]} */
        const files = comparison[side].files.map(() => new Map());
        for (const row of comparison.lines) {
            const {place} = locateRow(comparison, row, side);
            if (place.file >= 0)
                files[place.file].set(place.line, row);
        }
        return files;
    };
    return {old: index('old'), new: index('new')};
}

/** A pair of files, as the rows of a listing. */
class SideBySide {
    /**
     * @param {Comparison} comparison
     * @param {FilePair} pair
     * @param {Measure} column
     * @param {ReturnType<typeof indexChanges>} changes
     */
    constructor(comparison, pair, column, changes) {
        this.comparison = comparison;
        this.pair = pair;
        this.column = column;
        /** @type {Record<Side, SourceFile | undefined>} */
        this.files = {old: comparison.old.files[pair.old], new: comparison.new.files[pair.new]};
        this.figures = pair.rows.map(row =>
            row.new ? changes.new[pair.new].get(row.new) : changes.old[pair.old].get(row.old));
        /** How much each row changed. A moved line counts at its new place. */
        this.sizes = this.figures.map((figures, index) => !figures || this.movedAway(index) ? 0 :
            Math.abs(growthOf(changeOf(comparison, figures, column))));
        this.size = sum(this.sizes, size => size);
        this.edited = pair.rows.some(textChanged);
    }

    /** @param {number} index */
    movedAway(index) {
        const row = this.pair.rows[index];
        return row.moved && !row.new;
    }

    name() {
        return [...new Set(SIDES.map(side => this.files[side]).map(file => file && file.name).filter(Boolean))]
            .join(' → ') + (!this.files.old ? ' (added)' : !this.files.new ? ' (removed)' : '');
    }

    /**
     * The address's settings for a row, or for the file.
     * @param {number} index
     */
    routeOf(index = -1) {
        const row = this.pair.rows[index];
        const side = (row ? row.new : this.files.new) ? 'new' : 'old';
        const file = /** @type {SourceFile} */ (this.files[side]);
        return {side, file: file.path, version: file.version || undefined, line: row && row[side]};
    }

    /** The side that the address names, if its file is one of this pair. */
    routedSide() {
        const side = chosen('side', SIDES, 'new');
        const file = routedFile(this.comparison[side].files);
        return file && file === this.files[side] ? side : null;
    }

    routedRow() {
        const side = this.routedSide();
        const line = Number(currentRoute().get('line'));
        return side && (line > 0 ? this.pair.rows.findIndex(row => row[side] === line) : -1);
    }

    /**
     * Where a row's line is on one side, even if it moved. The file is -1 if it is nowhere.
     * @param {number} index
     * @param {Side} side
     */
    placeOf(index, side) {
        const row = this.pair.rows[index];
        if (row[side])
            return {file: this.pair[side], line: row[side]};
        return row.moved ? {file: row.partner_file, line: row.partner_line} : {file: -1, line: 0};
    }

    /**
     * A line that moved stands alone at each of its ends. If it was also edited, its other text is quoted beside it.
     * @param {number} index
     * @param {Side} side
     */
    drawHalf(index, side) {
        const row = this.pair.rows[index];
        const place = this.placeOf(index, side);
        const build = this.comparison[side];
        const file = build.files[place.file];
        if (!file)
            return el('div', 'half absent');
        const quoted = !row[side];
        const movement = side === 'new' ? 'moved to ' : 'moved from ';
        if (quoted && row.status !== 'edited')
            return el('div', 'half absent', el('span', 'moved-note', movement, placeLink(build, place)));
        const figures = this.figures[index];
        const change = figures && changeOf(this.comparison, figures, this.column);
        const shown = figures && change && hasFigure(this.comparison, figures, this.column, side) &&
            (change[side] > 0 || change.changed);
        const number = !quoted ? lineNumberLink(file, place.line) : el('a', {class: 'quoted-number', tabindex: -1,
            href: sourceLink(file, place.line), title: `${movement}${file.name}:${place.line}`}, String(place.line));
        const sign = quoted ? MOVED_SIGN : STATUS_SIGNS[row.status] || Boolean(row.moved) && MOVED_SIGN;
        return el('div', `half half-${side} status-${row.status.replace(' ', '-')}${quoted ? ' quoted' : ''}`,
            el('span', '', change && shown && figure(this.column, change[side]),
                figures && sideMark(figures, this.column, side)),
            number, el('span', {class: 'sign', title: lineStatuses(row).join(', ')}, sign),
            el('div', 'code-window', sourceCode(file, place.line)));
    }

    /** @param {number} index */
    drawRow(index) {
        const figures = !this.movedAway(index) && this.figures[index];
        return el('div', 'row', this.drawHalf(index, 'old'),
            el('span', 'difference', figures && differenceMark(changeOf(this.comparison, figures, this.column))),
            this.drawHalf(index, 'new'));
    }

    heading() {
        const half = (/** @type {Side} */ side) => el('div', 'half', el('span', '', MEASURES[this.column].label),
            el('span', '', 'Line'), el('span'), sideLabel(this.comparison, side));
        return el('div', 'row heading', half('old'), el('span', 'difference', 'Change'), half('new'));
    }

    /** @param {number} index */
    details(index) {
        const {comparison} = this;
        const tags = lineStatuses(this.pair.rows[index]).map(statusTag).filter(Boolean);
        const figures = this.figures[index];
        const changes = figures ? comparison.columns.map(column => changeOf(comparison, figures, column)) : [];
        const texts = SIDES.flatMap(side => {
            const place = this.placeOf(index, side);
            return place.file < 0 ? [] : [[el('b', '', side), el('div', 'pieces', placeLink(comparison[side], place),
                sourceCode(comparison[side].files[place.file], place.line))]];
        });
        const value = (/** @type {import('./changes.js').Change} */ change, /** @type {Side} */ side) =>
            figures && hasFigure(comparison, figures, change.column, side) ?
                [figure(change.column, change[side]), sideMark(figures, change.column, side)] : 'none';
        const list = changes.filter(change => change.old || change.new).map(change => el('div', '',
            el('dt', '', MEASURES[change.column].label),
            el('dd', '', value(change, 'old'), ' → ', value(change, 'new'), ' ', differenceMark(change))));
        return [
            el('div', 'neighbour-lists', detailList(tags.length > 0 ? tags : 'Same text', texts, 'wrapped')),
            el('div', 'details-main', el('dl', 'figure-list', list)),
        ];
    }

    /** The rows whose figure or text changed. */
    notable() {
        return [...this.sizes.keys()].filter(index => this.sizes[index] > 0 || textChanged(this.pair.rows[index]));
    }

    /** The first row of each stretch that moved. */
    landmarks() {
        const {rows} = this.pair;
        const code = [...rows.keys()].filter(index => rows[index].status !== 'no code');
        return code.filter((index, at) => rows[index].moved && !(at > 0 && rows[code[at - 1]].moved));
    }

    /** The widths that listing.css asks for. */
    style() {
        const longest = maximum(SIDES, side => {
            const quoted = this.pair.rows.flatMap((row, index) => row.moved ? [this.placeOf(index, side)] : [])
                .map(({file, line}) => this.comparison[side].files[file].text[line - 1] || '');
            return maximum(quoted.concat((this.files[side] || {text: []}).text), lettersWide);
        });
        const last = maximum(this.pair.rows, row => Math.max(row.old, row.new, row.partner_line));
        return `--letters: ${longest}; --number: ${numberWidth(last)}px`;
    }
}

/**
 * @param {Comparison} comparison
 * @returns {View}
 */
export function diffSourceView(comparison) {
    const column = routedColumn(comparison);
    const changes = indexChanges(comparison);
    const pairs = comparison.files.map(pair => new SideBySide(comparison, pair, column, changes))
        .sort((a, b) => b.size - a.size || Number(b.edited) - Number(a.edited));
    if (pairs.length === 0)
        return {element: emptyNotice('These profiles have no source. Compile with -fplugin=lineprof.so.')};
    const shown = currentRoute().has('file') ? pairs.find(pair => pair.routedSide()) : pairs[0];
    if (!shown)
        return missingFileView();
    const menu = linkMenu('File', pairs.map(pair => ({
        text: pair.name() + (pair.edited ? ' · edited' : pair.size > 0 ? ' · changed' : ''),
        link: linkTo({view: 'source', ...pair.routeOf(), metric: column}),
        current: pair === shown,
    })));
    const notable = shown.notable();
    const [firstRow = -1] = [...largest(notable, index => shown.sizes[index], 1), ...notable.slice(0, 1)];
    const view = listingView({
        rows: {length: shown.pair.rows.length, notable, landmarks: shown.landmarks(), heading: shown.heading(),
            drawRow: index => shown.drawRow(index), captions: () => []},
        style: shown.style(),
        tools: [menu, measurePicker(usedColumns(comparison), column), el('span', 'path')],
        notes: SIDES.flatMap(side => {
            const file = shown.files[side];
            return file && file.note ? [`${sideTitle(comparison, side)}. ${file.note}`] : [];
        }).concat(markNotes([column], shown.figures.flatMap(row => row ? [row] : []))),
        firstRow,
        routedRow: () => routedColumn(comparison) === column ? shown.routedRow() : null,
        routeOf: index => shown.routeOf(index),
        details: index => shown.details(index),
    });
    view.element.classList.add('side-by-side');
    /* The rows stay where they are, and scrolling sideways slides only the code of both halves. */
    const listing = view.scroller();
    listing.addEventListener('scroll', () => listing.style.setProperty('--slid', `${listing.scrollLeft}px`));
    return view;
}
