/* Shows the view that the address names, and runs the tabs, the search box and the keyboard. It keeps the reader's
 * place for each tab, and for each step of the browser's history. */
import {returnTo, takeBookmark} from './bookmark.js';
import {byId, el, fill} from './dom.js';
import {REMEMBERED, currentRoute, linkTo} from './route.js';
import {scrollByKey} from './scroll-keys.js';
import {toggleTheme} from './theme.js';

/** @typedef {{name: string, label: string, open: () => View}} Tab */
/** @typedef {import('./bookmark.js').Bookmark} Bookmark */

const SEARCH_DELAY_MS = 150;

/** A number that tells the present step of the history from the others, also from those before a reload. */
function historyStep() {
    if (typeof history.state !== 'number')
        history.replaceState(Math.random(), '');
    return history.state;
}

/** @param {KeyboardEvent | MouseEvent} event */
function isForBrowser(event) {
    return event.ctrlKey || event.metaKey || event.altKey;
}

export class Shell {
    /**
     * @param {Tab[]} tabs The first is the default.
     * @param {() => View} openSearch
     * @param {string[]} shared The settings that a tab takes over from the one before when it is first opened.
     */
    constructor(tabs, openSearch, shared = []) {
        this.tabs = tabs;
        this.views = [...tabs, {name: 'search', label: 'Search', open: openSearch}];
        this.shared = shared;
        /** @type {{name: string, view: View, step: number, subject?: string} | null} */
        this.current = null;
        /** @type {Map<string, string>} The last address of each view. */
        this.addresses = new Map();
        /** @type {Map<string | number, Bookmark>} By the name of a view, and by step of the history. */
        this.bookmarks = new Map();
        this.searchBox = /** @type {HTMLInputElement} */ (byId('search'));
        this.help = /** @type {HTMLDialogElement} */ (byId('help'));
        this.searchTimer = 0;
    }

    start() {
        fill(byId('tabs'), this.tabs.map(tab => this.tabLink(tab)));
        history.scrollRestoration = 'manual';
        addEventListener('popstate', () => this.show());
        addEventListener(REMEMBERED, () => this.noteAddress());
        addEventListener('resize', () => {
            const view = this.current && this.current.view;
            if (view && view.fits && !view.fits())
                this.show(takeBookmark(view));
        });
        addEventListener('keydown', event => this.onKey(event));
        byId('help-button').addEventListener('click', () => this.help.showModal());
        this.searchBox.addEventListener('input', () => {
            clearTimeout(this.searchTimer);
            this.searchTimer = setTimeout(() => this.search(), SEARCH_DELAY_MS);
        });
        this.searchBox.addEventListener('keydown', event => {
            if (event.key === 'Enter' || event.key === 'ArrowDown') {
                event.preventDefault();
                this.search();
                (byId('view').querySelector('a') || this.searchBox).focus();
            }
        });
        this.show();
    }

    /** @param {Tab} tab */
    tabLink({name, label}) {
        const link = el('a', {href: linkTo({view: name}), 'data-view': name}, label);
        link.addEventListener('click', event => {
            if (!isForBrowser(event) && !event.shiftKey) {
                event.preventDefault();
                this.switchTo(name);
            }
        });
        return link;
    }

    /**
     * Goes to a view as the reader left it.
     * @param {string} name
     */
    switchTo(name) {
        if (this.current && this.current.name === name) {
            this.scroller().focus({preventScroll: true});
            return;
        }
        const settings = Object.fromEntries([...currentRoute()].filter(([setting]) => this.shared.includes(setting)));
        history.pushState(null, '', this.addresses.get(name) || linkTo({view: name, ...settings}));
        this.show(this.bookmarks.get(name));
    }

    /** All the keystrokes of one search are one step in the browser's history. */
    search() {
        const link = linkTo({view: 'search', q: this.searchBox.value});
        if (this.current && this.current.name === 'search')
            history.replaceState(null, '', link);
        else
            history.pushState(null, '', link);
        this.show();
    }

    noteAddress() {
        if (!this.current)
            return;
        const {name, view} = this.current;
        this.addresses.set(name, location.hash);
        this.current.subject = view.subject && view.subject();
    }

    /** @param {Bookmark} [wanted] By default, the place at which the reader left this step of the history. */
    show(wanted) {
        clearTimeout(this.searchTimer);
        const {name, open} = this.views.find(view => view.name === currentRoute().get('view')) || this.views[0];
        const left = this.current;
        if (left) {
            const place = takeBookmark(left.view);
            this.bookmarks.set(left.step, place).set(left.name, place);
        }
        const step = historyStep();
        const bookmark = wanted || this.bookmarks.get(step);
        const before = left && left.name === name ? left : null;
        if (before && !bookmark && before.view.follow && before.view.follow()) {
            before.step = step;
        } else {
            const view = open();
            const staysPut = before && view.subject && view.subject() === before.subject;
            this.current = {name, view, step};
            this.draw(name, view, bookmark || (staysPut ? this.bookmarks.get(name) : undefined));
        }
        this.noteAddress();
    }

    /**
     * @param {string} name
     * @param {View} view
     * @param {Bookmark | undefined} bookmark
     */
    draw(name, view, bookmark) {
        const focused = document.activeElement;
        fill(byId('view'), view.element);
        byId('view').scrollTop = 0;
        for (const tab of byId('tabs').querySelectorAll('a'))
            tab.setAttribute('aria-current', tab.dataset.view === name ? 'page' : 'false');
        if (name === 'search')
            this.searchBox.value = currentRoute().get('q') || '';
        if (name !== 'search' || focused !== this.searchBox)
            this.successorOf(focused).focus({preventScroll: true});
        if (view.shown)
            view.shown(bookmark && bookmark.saved);
        if (bookmark)
            returnTo(bookmark);
    }

    scroller() {
        return this.current && this.current.view.scroller ? this.current.view.scroller() : byId('view');
    }

    /**
     * What gets the focus after drawing: the control with the same `data-focus` as the one that had it, or else what
     * scrolls.
     * @param {Element | null} focused
     */
    successorOf(focused) {
        const name = focused && focused.getAttribute('data-focus');
        const successor = name && document.querySelector(`[data-focus="${name}"]`);
        return successor instanceof HTMLElement ? successor : this.scroller();
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        if (isForBrowser(event) || event.defaultPrevented || this.help.open)
            return;
        const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
        if (typing && event.key === 'Escape')
            this.scroller().focus({preventScroll: true});
        else if (!typing && this.act(event.key) || scrollByKey(this.scroller(), event))
            event.preventDefault();
    }

    /**
     * @param {string} key
     * @returns {boolean} Whether the key means something.
     */
    act(key) {
        const tab = this.tabs[Number(key) - 1];
        if (tab) {
            this.switchTo(tab.name);
        } else if (key === '/') {
            this.searchBox.focus();
            this.searchBox.select();
        } else if (key === 't') {
            toggleTheme();
        } else if (key === '?') {
            this.help.showModal();
        } else {
            return Boolean(this.current && this.current.view.onKey && this.current.view.onKey(key));
        }
        return true;
    }
}
