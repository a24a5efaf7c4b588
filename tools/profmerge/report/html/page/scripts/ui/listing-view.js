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
 * @property {(index: number) => import('./dom.js').Child[]} details
 */

/**
 * @param {ListingViewSpec} spec
 * @returns {View}
 */
export function listingView(spec) {
    const details = el('aside', {class: 'details', 'aria-label': 'Selected line', 'aria-live': 'polite', hidden: true});
    const listing = new Listing({
        ...spec.rows,
        onSelect(index) {
            remember(spec.routeOf(index));
            fill(details, spec.details(index));
            details.hidden = false;
        },
    });
    listing.element.style.cssText = spec.style || '';

    let unfolded = currentRoute().has('all');
    const foldButton = button('', () => {
        unfolded = !unfolded;
        remember({all: unfolded ? 1 : undefined});
        layOut();
    });

    function layOut() {
        fill(foldButton, unfolded ? 'Fold cold code' : 'Unfold all');
        listing.layOut(!unfolded);
    }

    function follow() {
        const row = spec.routedRow();
        if (row === null || row < 0)
            return false;
        remember({all: unfolded ? 1 : undefined});
        listing.select(row, 'center');
        listing.element.focus({preventScroll: true});
        return true;
    }

    return {
        element: el('div', 'workspace', el('div', 'toolbar', spec.tools, foldButton), noteList(spec.notes),
            listing.element, details),
        shown() {
            layOut();
            const row = spec.routedRow();
            if (row !== null && row >= 0)
                listing.select(row, 'center');
            else if (spec.firstRow >= 0)
                listing.scrollTo(spec.firstRow, 'center');
        },
        follow,
        onKey: key => listing.onKey(key),
    };
}
