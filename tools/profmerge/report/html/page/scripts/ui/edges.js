/* A figure that is partly out of view reads as another figure. So while a column straddles the edge of what scrolls it,
 * or lies under a pinned column, its figures are hidden. Its heading stays, to show that there is more. */

/** A cell's padding may be cut. */
const SLACK_PIXELS = 4;

/**
 * The style of a cell that is hidden with its column.
 * @param {number} column
 */
export function wholeOrHidden(column) {
    return `opacity: var(--whole${column})`;
}

/**
 * @param {HTMLElement} scroller
 * @param {Element[]} headings One for each column.
 * @param {Element[]} pinned Those that the others slide under.
 * @param {() => void} onResize
 */
export function hideCutColumns(scroller, headings, pinned, onResize = () => {}) {
    function update() {
        const start = scroller.getBoundingClientRect().left;
        const covers = [{left: -Infinity, right: start}, {left: start + scroller.clientWidth, right: Infinity},
            ...pinned.map(heading => heading.getBoundingClientRect())];
        headings.map(heading => heading.getBoundingClientRect()).forEach(({left, right}, column) => {
            const cut = covers.some(cover => left + SLACK_PIXELS < cover.right && right - SLACK_PIXELS > cover.left);
            scroller.style.setProperty(`--whole${column}`, cut ? '0' : '1');
        });
    }
    scroller.addEventListener('scroll', update);
    const observer = new ResizeObserver(() => {
        onResize();
        update();
    });
    [scroller, ...headings].forEach(element => observer.observe(element));
}
