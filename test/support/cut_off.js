/* Run in a page by cut_off.py. Returns a sentence for each piece of text that a reader cannot read rightly. */
const SLACK = 1;
const NUMBER = /\d[\d.,]*(?: ?(?:[KMGTPE]iB|B|[num]?s|[kMGTPE%])(?![a-z]))?/g;
/* These may lose their end, if the rest can be read in some way. All other text must keep it. */
const MAY_LOSE_END = '.source, .command';
/* These must be in the window's width, however their table or listing is scrolled. */
const IN_VIEW = '.row .number, .one-table td:first-child a, .one-table .place';
const SORTED = 'th[aria-sort]';

const problems = new Set();
const report = (what, element) => problems.add(`${what}: ${element.textContent.trim().slice(-70)}`);

function rectOf(node, from = 0, to = node.length) {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    return range.getBoundingClientRect();
}

const clips = new Map();

/* The element and those around it that clip their content, each with the box that it lets through. */
function clipsOf(element) {
    if (!element)
        return [];
    if (!clips.has(element)) {
        const {overflowX, display} = getComputedStyle(element);
        const own = [];
        if (overflowX !== 'visible' && display !== 'inline') {
            const box = element.getBoundingClientRect();
            const left = box.left + element.clientLeft;
            const scrolls = overflowX === 'auto' || overflowX === 'scroll';
            own.push({element, scrolls, left, right: scrolls ? left + element.clientWidth : box.right, top: box.top,
                bottom: box.bottom});
        }
        clips.set(element, [...own, ...clipsOf(element.parentElement)]);
    }
    return clips.get(element);
}

const within = (rect, clip) => rect.left >= clip.left - SLACK && rect.right <= clip.right + SLACK;
const overlaps = (rect, clip) => rect.right > clip.left + SLACK && rect.left < clip.right - SLACK;
const below = (rect, clip) => (rect.top + rect.bottom) / 2 > clip.bottom;

/* The cells of the same row that stay in place while this one slides under them. */
function pinnedBeside(element) {
    const row = element.closest('tr, .row');
    return [...row ? row.children : []].filter(cell => !cell.contains(element) &&
        getComputedStyle(cell).position === 'sticky').map(cell => cell.getBoundingClientRect());
}

/* A function's tooltip has its scopes, with template arguments between them. */
function hasTooltip(node) {
    for (let element = node.parentElement; element; element = element.parentElement) {
        if (element.title && node.data.trim().split('::').every(part => element.title.includes(part)))
            return true;
    }
    return false;
}

function checkNumbers(node) {
    const element = node.parentElement;
    const edges = [...clipsOf(element), {left: 0, right: innerWidth}];
    const covers = pinnedBeside(element);
    /* Digits inside a name may be cut with its start, but not the line number at its end. */
    const isName = Boolean(element.closest('.name'));
    for (const {0: text, index} of node.data.matchAll(NUMBER)) {
        const rect = rectOf(node, index, index + text.length);
        const shows = edges.every(edge => overlaps(rect, edge)) && !covers.some(cover => within(rect, cover));
        const whole = edges.every(edge => within(rect, edge)) && !covers.some(cover => overlaps(rect, cover));
        if (shows && !whole && !(isName && index + text.length < node.length))
            report('a number is cut', element);
    }
}

/* The text nodes that a clipping box hides in part, with no tooltip. Scrolling may yet bring their end in. */
const hidden = [];

function checkClipping(node) {
    const element = node.parentElement;
    const all = clipsOf(element);
    const scrolling = all.findIndex(clip => clip.scrolls);
    const fixed = scrolling < 0 ? all : all.slice(0, scrolling);
    const rect = rectOf(node);
    if (fixed.every(clip => within(rect, clip) && !below(rect, clip)))
        return;
    const end = rectOf(node, node.data.trimEnd().length - 1, node.data.trimEnd().length);
    if (!element.closest(MAY_LOSE_END) && !fixed.every(clip => within(end, clip)))
        report('the end is lost', element);
    else if (!hasTooltip(node))
        hidden.push({node, fixed: fixed.map(clip => clip.element), scroller: all[scrolling] && all[scrolling].element});
}

function checkReachable() {
    for (const scroller of new Set(hidden.map(text => text.scroller))) {
        const before = scroller && scroller.scrollLeft;
        const slide = left => scroller && (scroller.scrollLeft = left, scroller.dispatchEvent(new Event('scroll')));
        const texts = hidden.filter(text => text.scroller === scroller);
        for (const [left, side, sign] of [[0, 'left', -1], [1e9, 'right', 1]]) {
            slide(left);
            for (const {node, fixed} of texts) {
                const rect = rectOf(node);
                if (fixed.map(box => box.getBoundingClientRect())
                    .some(box => sign * (rect[side] - box[side]) > SLACK || below(rect, box)))
                    report('there is no way to read all of', node.parentElement);
            }
        }
        slide(before);
    }
}

function checkInView(element) {
    const rect = element.getBoundingClientRect();
    const scrollers = clipsOf(element.parentElement).filter(clip => clip.scrolls);
    const covered = pinnedBeside(element).some(cover => overlaps(rect, cover));
    if (covered || !scrollers.every(clip => within(rect, clip)))
        report('out of view', element);
}

const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    if (!node.data.trim() || !element.checkVisibility({opacityProperty: true, visibilityProperty: true}))
        continue;
    checkClipping(node);
    if (!element.closest(MAY_LOSE_END))
        checkNumbers(node);
}
document.querySelectorAll(arguments[0] ? `${IN_VIEW}, ${SORTED}` : IN_VIEW).forEach(checkInView);
for (const cell of document.querySelectorAll('.row > span, .half > span, .number, td')) {
    if (cell.scrollWidth > cell.clientWidth + SLACK && getComputedStyle(cell).overflowX === 'visible')
        report('it runs into the next cell', cell);
}
for (const bar of document.querySelectorAll('header, .toolbar, .notes, .footnote')) {
    if (bar.scrollHeight > bar.clientHeight + SLACK && getComputedStyle(bar).overflowY === 'visible')
        report('it runs into what is below', bar);
}
for (const whole of [document.documentElement, document.querySelector('main')]) {
    if (whole.scrollWidth > whole.clientWidth + SLACK)
        problems.add('the page is wider than the window');
}
checkReachable();
return [...problems];
