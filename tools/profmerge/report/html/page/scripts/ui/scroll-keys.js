/* A browser scrolls only what holds the focus. This lets the same keys scroll a view from its toolbar or the tabs. */

const PAGE_SHARE = 0.875;
const ARROW_PIXELS = 40;

/**
 * Whether the focused control has a use of its own for the key.
 * @param {Element} control
 * @param {string} key
 */
function keepsKey(control, key) {
    if (control.matches('input'))
        return !key.startsWith('Page');
    if (control.matches('select'))
        return key === ' ' || key.startsWith('Arrow');
    const pane = control.closest('.details');
    return (key === ' ' && control.matches('button, summary')) ||
        (pane !== null && pane.scrollHeight > pane.clientHeight);
}

/**
 * @param {HTMLElement} scroller
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether it scrolled.
 */
export function scrollByKey(scroller, {key, shiftKey, target}) {
    if (!(target instanceof Element) || keepsKey(target, key))
        return false;
    if (scroller.contains(target) && !target.matches('input, select'))
        return false;
    const page = PAGE_SHARE * scroller.clientHeight;
    /** @type {Record<string, number | undefined>} */
    const distances = {'PageDown': page, 'PageUp': -page, ' ': shiftKey ? -page : page, 'End': scroller.scrollHeight,
        'Home': -scroller.scrollHeight, 'ArrowDown': ARROW_PIXELS, 'ArrowUp': -ARROW_PIXELS};
    const top = distances[key];
    if (top)
        scroller.scrollBy({top});
    return Boolean(top);
}
