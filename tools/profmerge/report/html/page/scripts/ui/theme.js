/* Light or dark: as the system prefers, until the reader chooses. */
import {byId} from './dom.js';

const THEME_KEY = 'lineprof-theme';

/** @param {string} theme */
function applyTheme(theme) {
    document.documentElement.dataset.theme = theme;
    byId('theme').textContent = theme === 'dark' ? 'Light' : 'Dark';
    byId('theme').title = `Switch to the ${theme === 'dark' ? 'light' : 'dark'} theme`;
}

/**
 * Browsers may refuse storage to a file from disk or in a sandbox; the choice then lasts until the page closes.
 * @param {(storage: Storage) => string | null | void} use
 */
function withStorage(use) {
    try {
        return use(localStorage) || null;
    } catch (refusal) {
        return null;
    }
}

export function toggleTheme() {
    const theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
    applyTheme(theme);
    withStorage(storage => storage.setItem(THEME_KEY, theme));
}

export function startTheme() {
    const dark = matchMedia('(prefers-color-scheme: dark)');
    const follow = () =>
        applyTheme(withStorage(storage => storage.getItem(THEME_KEY)) || (dark.matches ? 'dark' : 'light'));
    follow();
    dark.addEventListener('change', follow);
    byId('theme').addEventListener('click', toggleTheme);
}
