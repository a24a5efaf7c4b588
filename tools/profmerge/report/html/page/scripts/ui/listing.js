/* A long column of rows in which dull stretches are folded and the rest is drawn as it comes into view.
 * It keeps one row selected, by pointer or keyboard. The source view and the side-by-side view are both listings. */
import {counted} from '../data/format.js';
import {el, fill} from './dom.js';

/**
 * @typedef {object} ListingSpec
 * @property {number} length The number of rows.
 * @property {number[]} notable The rows that matter, in order. They are shown with some context.
 * @property {number[]} landmarks Further rows that are shown, without context.
 * @property {HTMLElement} heading
 * @property {(index: number) => HTMLElement} drawRow
 * @property {(index: number) => (() => HTMLElement)[]} captions Draw what stands above a row, each one row high.
 * @property {(index: number) => void} onSelect
 */

/** @typedef {{from: number, to: number}} Fold */
/** @typedef {Fold & {state: 'folded' | 'waiting' | 'drawn', element: HTMLElement}} Stretch */

const CONTEXT_ROWS = 3;
const SHORTEST_FOLD = 4;
const STRETCH_ROWS = 100;
const ROWS_DRAWN_AT_ONCE = 400; /* so that the browser's own search sees all of an ordinary listing */
const ROWS_AROUND_TARGET = 10;

export class Listing {
    /** @param {ListingSpec} spec */
    constructor(spec) {
        this.spec = spec;
        this.selected = -1;
        /** @type {Set<Stretch>} */
        this.stretches = new Set();
        this.body = el('div', 'listing-body');
        this.element = el('div', {class: 'listing', tabindex: 0, role: 'group', 'aria-label': 'Source listing'},
            el('div', 'listing-sheet', spec.heading, this.body));
        this.observer = new IntersectionObserver(entries => this.drawSeen(entries),
            {root: this.element, rootMargin: '800px 0px'});
        new ResizeObserver(() => this.element.style.setProperty('--visible', `${this.element.clientWidth}px`))
            .observe(this.element);
        this.body.addEventListener('click', event => this.onClick(event));
    }

    /**
     * Lays out all rows anew.
     * @param {Fold[]} folds In order.
     */
    layOut(folds) {
        this.observer.disconnect();
        this.stretches.clear();
        const elements = [];
        let next = 0;
        for (const {from, to} of folds) {
            elements.push(this.open(next, from), this.fold(from, to));
            next = to;
        }
        fill(this.body, elements.flat(), this.open(next, this.spec.length));
        this.drawFirstRows();
        if (this.selected >= 0)
            this.select(this.selected, 'center');
    }

    /** The folds that leave only the rows that matter. */
    dullFolds() {
        const shown = new Uint8Array(this.spec.length);
        for (const index of this.spec.notable)
            shown.fill(1, Math.max(0, index - CONTEXT_ROWS), index + CONTEXT_ROWS + 1);
        for (const index of this.spec.landmarks)
            shown[index] = 1;
        const folds = [];
        for (let from = 0, to = 0; from < shown.length; from = to) {
            while (to < shown.length && shown[to] === shown[from])
                to++;
            if (!shown[from])
                folds.push({from, to});
        }
        return folds;
    }

    /** The folds that are closed now. */
    folds() {
        return [...this.stretches].filter(({state}) => state === 'folded').map(({from, to}) => ({from, to}))
            .sort((a, b) => a.from - b.from);
    }

    drawFirstRows() {
        let rows = 0;
        for (const stretch of this.stretches) {
            if (stretch.state === 'waiting' && (rows += stretch.to - stretch.from) <= ROWS_DRAWN_AT_ONCE)
                this.draw(stretch);
        }
    }

    /**
     * Placeholders, of their final height, for the rows `from` up to `to`.
     * @param {number} from
     * @param {number} to
     */
    open(from, to) {
        const elements = [];
        for (let start = from; start < to; start += STRETCH_ROWS) {
            const end = Math.min(to, start + STRETCH_ROWS);
            let height = end - start;
            for (let index = start; index < end; index++)
                height += this.spec.captions(index).length;
            const element = el('div', {style: `height: calc(${height} * var(--row-height))`});
            this.stretches.add({from: start, to: end, state: 'waiting', element});
            this.observer.observe(element);
            elements.push(element);
        }
        return elements;
    }

    /**
     * @param {number} from
     * @param {number} to
     * @returns {HTMLElement[]}
     */
    fold(from, to) {
        if (to - from < SHORTEST_FOLD)
            return this.open(from, to);
        const element = el('button', {class: 'fold', type: 'button'},
            el('span', '', `Show ${counted(to - from, 'folded line')}`));
        /** @type {Stretch} */
        const stretch = {from, to, state: 'folded', element};
        this.stretches.add(stretch);
        element.addEventListener('click', () => {
            this.unfold(stretch, from, to);
            this.rowAt(from);
            this.element.focus({preventScroll: true});
        });
        return [element];
    }

    /**
     * Opens a part of a fold.
     * @param {Stretch} stretch
     * @param {number} from
     * @param {number} to
     */
    unfold(stretch, from, to) {
        this.stretches.delete(stretch);
        const parts = [this.fold(stretch.from, from), this.open(from, to), this.fold(to, stretch.to)];
        stretch.element.replaceWith(...parts.flat());
    }

    /** @param {IntersectionObserverEntry[]} entries */
    drawSeen(entries) {
        const seen = new Set(entries.filter(entry => entry.isIntersecting).map(entry => entry.target));
        for (const stretch of this.stretches) {
            if (stretch.state === 'waiting' && seen.has(stretch.element))
                this.draw(stretch);
        }
    }

    /** @param {Stretch} stretch */
    draw(stretch) {
        stretch.state = 'drawn';
        this.observer.unobserve(stretch.element);
        for (let index = stretch.from; index < stretch.to; index++) {
            const row = this.spec.drawRow(index);
            row.dataset.index = String(index);
            stretch.element.append(...this.spec.captions(index).map(drawCaption => drawCaption()), row);
        }
    }

    /**
     * The element of a row, which is unfolded and drawn if need be.
     * @param {number} index
     * @returns {HTMLElement}
     */
    rowAt(index) {
        const stretch = /** @type {Stretch} */ ([...this.stretches].find(({from, to}) => from <= index && index < to));
        if (stretch.state === 'folded') {
            this.unfold(stretch, Math.max(stretch.from, index - ROWS_AROUND_TARGET),
                Math.min(stretch.to, index + ROWS_AROUND_TARGET + 1));
            return this.rowAt(index);
        }
        if (stretch.state === 'waiting')
            this.draw(stretch);
        return /** @type {HTMLElement} */ (stretch.element.querySelector(`[data-index="${index}"]`));
    }

    /**
     * Selects a row and scrolls to it. An index outside the listing is ignored.
     * @param {number} index
     * @param {ScrollLogicalPosition} block
     */
    select(index, block) {
        if (!Number.isInteger(index) || index < 0 || index >= this.spec.length)
            return;
        this.body.querySelectorAll('[aria-current]').forEach(row => row.removeAttribute('aria-current'));
        this.selected = index;
        this.rowAt(index).setAttribute('aria-current', 'true');
        this.spec.onSelect(index);
        this.scrollTo(index, block);
    }

    /**
     * Scrolls only up or down, never sideways.
     * @param {number} index
     * @param {ScrollLogicalPosition} block
     */
    scrollTo(index, block) {
        const left = this.element.scrollLeft;
        this.rowAt(index).scrollIntoView({block});
        this.element.scrollLeft = left;
    }

    /** @param {MouseEvent} event */
    onClick(event) {
        const target = /** @type {HTMLElement} */ (event.target);
        const row = target.closest('[data-index]');
        const leadsElsewhere = target.closest('a:not(.number)') || event.ctrlKey || event.metaKey || event.shiftKey;
        if (!(row instanceof HTMLElement) || leadsElsewhere)
            return;
        event.preventDefault();
        this.select(Number(row.dataset.index), 'nearest');
    }

    /**
     * @param {string} key
     * @returns {boolean} Whether the key means something here.
     */
    onKey(key) {
        const {notable} = this.spec;
        const start = this.selected >= 0 ? this.selected : (notable[0] || 0) - 1;
        if (key === 'j' || key === 'ArrowDown')
            this.select(start + 1, 'nearest');
        else if (key === 'k' || key === 'ArrowUp')
            this.select(start - 1, 'nearest');
        else if (key === 'n')
            this.select(Number(notable.find(index => index > start)), 'center');
        else if (key === 'p')
            this.select(Number(notable.filter(index => index < start).pop()), 'center');
        else
            return false;
        return true;
    }
}
