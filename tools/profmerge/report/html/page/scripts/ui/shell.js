/* Shows the view that the address names, and runs the tabs, the search box and the keyboard. */
import {byId, el, fill} from './dom.js';
import {currentRoute, linkTo} from './route.js';
import {toggleTheme} from './theme.js';

/** @typedef {{name: string, label: string, open: () => View}} Tab */

const SEARCH_DELAY_MS = 150;

export class Shell {
    /**
     * @param {Tab[]} tabs The first is the default.
     * @param {() => View} openSearch
     */
    constructor(tabs, openSearch) {
        this.tabs = tabs;
        this.views = [...tabs, {name: 'search', label: 'Search', open: openSearch}];
        /** @type {{name: string, view: View} | null} */
        this.current = null;
        this.searchBox = /** @type {HTMLInputElement} */ (byId('search'));
        this.help = /** @type {HTMLDialogElement} */ (byId('help'));
        this.searchTimer = 0;
    }

    start() {
        fill(byId('tabs'), this.tabs.map(({name, label}) =>
            el('a', {href: linkTo({view: name}), 'data-view': name}, label)));
        addEventListener('hashchange', () => this.show());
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

    /** All the keystrokes of one search are one step in the browser's history. */
    search() {
        clearTimeout(this.searchTimer);
        const link = linkTo({view: 'search', q: this.searchBox.value});
        if (this.current && this.current.name === 'search')
            history.replaceState(null, '', link);
        else
            history.pushState(null, '', link);
        this.show();
    }

    show() {
        clearTimeout(this.searchTimer);
        const route = currentRoute();
        const {name, open} = this.views.find(view => view.name === route.get('view')) || this.views[0];
        const before = this.current && this.current.name === name ? this.current.view : null;
        if (before && before.follow && before.follow())
            return;
        const focused = document.activeElement;
        const view = open();
        this.current = {name, view};
        fill(byId('view'), view.element);
        if (!before)
            byId('view').scrollTop = 0;
        for (const tab of byId('tabs').querySelectorAll('a'))
            tab.setAttribute('aria-current', tab.dataset.view === name ? 'page' : 'false');
        if (name === 'search')
            this.searchBox.value = route.get('q') || '';
        if (view.shown)
            view.shown();
        this.restoreFocus(focused);
    }

    /**
     * If drawing removed the focused control, focuses its successor, which has the same `data-focus`, or else the view.
     * @param {Element | null} focused
     */
    restoreFocus(focused) {
        if (focused && focused !== document.body && focused.isConnected)
            return;
        const name = focused && focused.getAttribute('data-focus');
        const successor = name && document.querySelector(`[data-focus="${name}"]`);
        (successor instanceof HTMLElement ? successor : byId('view')).focus({preventScroll: true});
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        if (event.ctrlKey || event.metaKey || event.altKey || this.help.open)
            return;
        if (event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) {
            if (event.key === 'Escape')
                byId('view').focus();
        } else if (this.act(event.key)) {
            event.preventDefault();
        }
    }

    /**
     * @param {string} key
     * @returns {boolean} Whether the key means something.
     */
    act(key) {
        const tab = this.tabs[Number(key) - 1];
        if (tab) {
            location.assign(linkTo({view: tab.name}));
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
