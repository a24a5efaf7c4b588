/* The frame around a listing: a toolbar above it, and the selected line's details below. */
import {el, fill} from './dom.js';
import {Listing} from './listing.js';
import {currentRoute, remember} from './route.js';
import {button, noteList} from './widgets.js';

/**
 * @typedef {object} ListingViewSpec
 * @property {Omit<import('./listing.js').ListingSpec, 'onSelect'>} rows
 * @property {import('./dom.js').Child[]} tools
 * @property {string[]} notes
 * @property {string} [style] Sets the widths that listing.css asks for.
 * @property {number} firstRow Where to scroll if the address names no line.
 * @property {() => number | null} routedRow The row that the address names: -1 for none, null if it is elsewhere.
 * @property {(index: number) => import('./route.js').RouteChanges} routeOf
 * @property {(index: number) => import('./dom.js').Child[]} details A link in them may name a key in `data-key`.
 */

/**
 * The keys that lead from the listing to the links of the selected line, and among those.
 * @param {string} key
 * @param {HTMLElement} listing
 * @param {HTMLElement} details
 */
function onDetailsKey(key, listing, details) {
    const links = [...details.querySelectorAll('a')];
    const at = links.findIndex(link => link === document.activeElement);
    const shortcut = links.find(link => link.dataset.key === key);
    if (shortcut)
        shortcut.click();
    else if (key === 'Enter' && document.activeElement === listing && links.length > 0)
        (links.find(link => link.closest('li')) || links[0]).focus();
    else if (at >= 0 && (key === 'ArrowDown' || key === 'ArrowUp'))
        (links[at + (key === 'ArrowDown' ? 1 : -1)] || links[at]).focus();
    else if (at >= 0 && key === 'Escape')
        listing.focus();
    else
        return false;
    return true;
}

/** Says so if the address names a line that the file lacks. */
function missingLineNote() {
    const line = currentRoute().get('line');
    return Number(line) ? [`This file has no line ${line}.`] : [];
}

/**
 * @param {ListingViewSpec} spec
 * @returns {View & {scroller(): HTMLElement}}
 */
export function listingView(spec) {
    const details = el('aside', {class: 'details', 'aria-label': 'Selected line', 'aria-live': 'polite', hidden: true});
    const listing = new Listing({
        ...spec.rows,
        onSelect(index) {
            remember(spec.routeOf(index));
            if (details.contains(document.activeElement))
                listing.element.focus({preventScroll: true});
            fill(details, spec.details(index));
            details.scrollTop = 0;
            details.hidden = false;
        },
    });
    listing.element.style.cssText = spec.style || '';

    const warnings = spec.routedRow() === -1 ? missingLineNote() : [];
    let unfolded = currentRoute().has('all');
    const foldButton = button('', () => {
        unfolded = !unfolded;
        remember({all: unfolded ? 1 : undefined});
        layOut();
        if (listing.selected < 0 && spec.firstRow >= 0)
            listing.scrollTo(spec.firstRow, 'center');
        listing.element.focus({preventScroll: true});
    });

    function layOut(folds = unfolded ? [] : listing.dullFolds()) {
        fill(foldButton, unfolded ? 'Fold cold code' : 'Unfold all');
        listing.layOut(folds);
    }

    function follow() {
        const row = spec.routedRow();
        if (row === null || row < 0 || warnings.length > 0)
            return false;
        remember({all: unfolded ? 1 : undefined});
        listing.select(row, 'center');
        listing.element.focus({preventScroll: true});
        return true;
    }

    return {
        element: el('div', 'workspace', el('div', 'toolbar', spec.tools, foldButton),
            noteList([...warnings, ...spec.notes]), listing.element, details),
        scroller: () => listing.element,
        save: () => listing.folds(),
        shown(folds) {
            layOut(folds);
            const row = spec.routedRow();
            if (row !== null && row >= 0)
                listing.select(row, 'center');
            else if (spec.firstRow >= 0 && !folds)
                listing.scrollTo(spec.firstRow, 'center');
        },
        follow,
        onKey: key => onDetailsKey(key, listing.element, details) || listing.onKey(key),
    };
}
