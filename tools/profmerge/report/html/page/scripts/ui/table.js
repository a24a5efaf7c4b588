/* A table that sorts by any column and grows a page at a time. */
import {formatCount} from '../data/format.js';
import {el, fill} from './dom.js';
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
        this.element = el('div', 'table', el('table', '', el('thead', '', el('tr', '', this.headings)), this.body),
            this.more);
        this.addPage();
    }

    addPage() {
        const shown = this.body.rows.length;
        for (const row of this.rows.slice(shown, shown + this.pageRows))
            this.body.append(el('tr', '', this.columns.map(column => el('td', cellClass(column), column.cell(row)))));
        const left = this.rows.length - this.body.rows.length;
        this.more.hidden = left === 0;
        fill(this.more, `Show more (${formatCount(left)} left)`);
    }

    /** @param {Row[]} rows */
    setRows(rows) {
        this.rows = rows;
        if (this.sortColumn && this.sortColumn.sort) {
            const {key} = this.sortColumn.sort;
            const order = this.descending ? -1 : 1;
            this.rows = rows.map(row => ({row, key: key(row)}))
                .sort((a, b) => a.key < b.key ? -order : a.key > b.key ? order : 0).map(({row}) => row);
        }
        fill(this.body);
        this.addPage();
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
        this.setRows(this.rows);
    }

    /** @param {TableColumn<Row>} column */
    onHeadingClick(column) {
        this.sortBy(column, column === this.sortColumn ? !this.descending : !column.kind);
        remember({sort: column.sort && column.sort.name, order: this.descending ? 'down' : 'up'});
    }
}
