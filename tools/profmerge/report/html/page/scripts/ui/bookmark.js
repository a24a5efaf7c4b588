/* The reader's place in a view, beyond what the address holds. It is put back into the same view, drawn anew. */
import {byId} from './dom.js';

/**
 * @typedef {object} Bookmark
 * @property {{top: number, left: number}[]} scrolls
 * @property {number[]} tableRows How many rows each table showed.
 * @property {boolean[]} opened For each disclosure.
 * @property {{href: string, among: number} | null} link The focused link, and which of those to that address it is.
 * @property {unknown} saved See View.save.
 */

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function inView(selector) {
    return /** @type {HTMLElement[]} */ ([...byId('view').querySelectorAll(selector)]);
}

function scrollers() {
    return [byId('view'), ...inView('.table, .listing, .flame-scroll, .details, .stop ol')];
}

/** @param {HTMLElement} table */
function rowCount(table) {
    return table.querySelectorAll('tr').length;
}

/** @param {string} href */
function linksTo(href) {
    return inView('a:not(.number)').filter(link => link.getAttribute('href') === href);
}

/**
 * @param {View} view The one that is shown.
 * @returns {Bookmark}
 */
export function takeBookmark(view) {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const href = focused.getAttribute('href');
    return {
        scrolls: scrollers().map(({scrollTop, scrollLeft}) => ({top: scrollTop, left: scrollLeft})),
        tableRows: inView('.table').map(rowCount),
        opened: inView('details').map(disclosure => disclosure.hasAttribute('open')),
        link: href ? {href, among: linksTo(href).indexOf(focused)} : null,
        saved: view.save && view.save(),
    };
}

/** @param {Bookmark} bookmark */
export function returnTo({scrolls, tableRows, opened, link}) {
    inView('.table').forEach((table, at) => {
        const more = /** @type {HTMLElement} */ (table.lastElementChild);
        while (!more.hidden && rowCount(table) < tableRows[at])
            more.click();
    });
    inView('details').forEach((disclosure, at) => disclosure.toggleAttribute('open', Boolean(opened[at])));
    scrollers().slice(0, scrolls.length).forEach((scroller, at) => scroller.scrollTo(scrolls[at]));
    const focused = link && linksTo(link.href)[link.among];
    if (focused)
        focused.focus({preventScroll: true});
}
