/* A table that sorts by any column and grows a page at a time. */
import {sum} from '../data/collections.js';
import {formatCount} from '../data/format.js';
import {el, fill} from './dom.js';
import {hideCutColumns, wholeOrHidden} from './edges.js';
import {currentRoute, remember} from './route.js';
import {button} from './widgets.js';

/**
 * @template Row
 * @typedef {object} TableColumn
 * @property {string} label
 * @property {(row: Row) => import('./dom.js').Child | import('./dom.js').Child[]} cell
 * @property {'text' | 'wide'} [kind] Without one, the column holds figures. A wide one takes the room that is left.
 * @property {string} [meaning]
 * @property {{name: string, key: (row: Row) => number | string}} [sort] The name is for the address.
 */

const PAGE_ROWS = 200;
/* The first columns, if they are names, stay in view while the others scroll, unless they take most of the width. */
const MOST_PINNED = 2;
const WIDEST_PINNED = 0.7;

/** @param {TableColumn<never>} column */
function cellClass(column) {
    return column.kind || 'figure';
}

/** @template Row */
export class Table {
    /**
     * @param {TableColumn<Row>[]} columns
     * @param {Row[]} rows
     * @param {number} pageRows
     */
    constructor(columns, rows, pageRows = PAGE_ROWS) {
        this.columns = columns;
        /** Rows that tie keep this order, however the table was sorted before. */
        this.unsorted = rows;
        this.rows = rows;
        this.pageRows = pageRows;
        /** @type {TableColumn<Row> | undefined} */
        this.sortColumn = undefined;
        this.descending = true;
        this.headings = columns.map(column => el('th', {class: cellClass(column), scope: 'col', title: column.meaning},
            column.sort ? button(column.label, () => this.onHeadingClick(column)) : column.label));
        this.body = el('tbody');
        this.more = button('', () => this.addPage());
        this.more.className = 'more';
        this.element = el('div', {class: 'table', tabindex: -1},
            el('table', '', el('thead', '', el('tr', '', this.headings)), this.body), this.more);
        const firstFigure = columns.findIndex(column => !column.kind);
        this.pinned = this.headings.slice(0, Math.min(MOST_PINNED, Math.max(0, firstFigure)));
        this.headings.forEach((heading, at) => heading.style.cssText = this.pinning(at));
        hideCutColumns(this.element, this.headings, this.pinned, () => this.pin());
        this.addPage();
    }

    /** @param {number} at */
    pinning(at) {
        return at < this.pinned.length ? `position: sticky; left: var(--pin${at}); z-index: var(--pin-layer)` : '';
    }

    pin() {
        const widths = this.pinned.map(heading => heading.getBoundingClientRect().width);
        const fits = sum(widths, width => width) <= WIDEST_PINNED * this.element.clientWidth;
        let left = 0;
        widths.forEach((width, at) => {
            this.element.style.setProperty(`--pin${at}`, fits ? `${left}px` : 'auto');
            left += width;
        });
        this.element.style.scrollPaddingLeft = fits ? `${left}px` : '';
    }

    /** Scrolls to the first row and the sorted column. */
    showStart() {
        this.pin();
        const sorted = this.sortColumn && this.headings[this.columns.indexOf(this.sortColumn)];
        if (sorted && !this.pinned.includes(sorted))
            sorted.scrollIntoView({block: 'nearest', inline: 'nearest'});
        this.element.scrollTop = 0;
    }

    addPage() {
        const shown = this.body.rows.length;
        const styles = this.columns.map((column, at) =>
            this.pinning(at) || (column.kind === 'wide' ? undefined : wholeOrHidden(at)));
        for (const row of this.rows.slice(shown, shown + this.pageRows)) {
            this.body.append(el('tr', '', this.columns.map((column, at) =>
                el('td', {class: cellClass(column), style: styles[at]},
                    column.kind === 'wide' ? el('div', 'pieces', column.cell(row)) : column.cell(row)))));
        }
        const left = this.rows.length - this.body.rows.length;
        this.more.hidden = left === 0;
        fill(this.more, `Show more (${formatCount(left)} left)`);
    }

    /** @param {Row[]} rows */
    setRows(rows) {
        this.unsorted = this.rows = rows;
        if (this.sortColumn && this.sortColumn.sort) {
            const {key} = this.sortColumn.sort;
            const order = this.descending ? -1 : 1;
            this.rows = rows.map(row => ({row, key: key(row)}))
                .sort((a, b) => a.key < b.key ? -order : a.key > b.key ? order : 0).map(({row}) => row);
        }
        fill(this.body);
        this.addPage();
        if (this.element.isConnected)
            this.showStart();
    }

    /**
     * Sorts as the address says, or else by the named column, largest first.
     * @param {string} fallback
     */
    sortAsRouted(fallback) {
        const route = currentRoute();
        const named = (/** @type {string | null} */ name) => this.columns.find(({sort}) => sort && sort.name === name);
        const column = named(route.get('sort')) || named(fallback);
        if (column)
            this.sortBy(column, route.get('order') !== 'up');
    }

    /**
     * @param {TableColumn<Row>} column
     * @param {boolean} descending
     */
    sortBy(column, descending) {
        this.sortColumn = column;
        this.descending = descending;
        this.headings.forEach(heading => heading.removeAttribute('aria-sort'));
        this.headings[this.columns.indexOf(column)].setAttribute('aria-sort', descending ? 'descending' : 'ascending');
        this.setRows(this.unsorted);
    }

    /** @param {TableColumn<Row>} column */
    onHeadingClick(column) {
        this.sortBy(column, column === this.sortColumn ? !this.descending : !column.kind);
        remember({sort: column.sort && column.sort.name, order: this.descending ? 'down' : 'up'});
    }
}
