/* Small parts that several views use. */
import {el} from './dom.js';
import {formatTime} from './format.js';
import {CPU_PARTS, METRICS, exactMetric, formatMetric} from './metrics.js';
import {OUTSIDE_NAME} from './model.js';
import {linkWith, sourceLink} from './route.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./route.js').RouteChanges} RouteChanges */
/** @typedef {{text: string, meaning?: string, changes: RouteChanges, current: boolean}} LinkChoice */

/**
 * @param {string} title
 * @param {Child} tools What stands at the right of the title.
 * @param {...(Child | Child[])} content
 */
export function card(title, tools, ...content) {
    return el('section', {class: 'card', 'aria-label': title}, el('header', '', el('h2', '', title), tools),
        ...content);
}

/** @param {string} text */
export function emptyNotice(text) {
    return el('p', 'empty', text);
}

/** @param {string[]} notes */
export function noteList(notes) {
    return notes.length > 0 && el('ul', 'notes', notes.map(note => el('li', '', note)));
}

/**
 * A link to a source line, by default worded as "file:line".
 * @param {Build} build
 * @param {Place} place
 * @param {Child} [content]
 */
export function placeLink(build, place, content) {
    const file = build.files[place.file];
    if (!file)
        return el('span', 'muted', content || OUTSIDE_NAME);
    const attributes = {href: sourceLink(file, place.line), title: `${file.path}:${place.line}`};
    return el('a', {...attributes, class: content ? undefined : 'place'}, content || `${file.name}:${place.line}`);
}

/**
 * A row of links, of which one is chosen.
 * @param {string} label
 * @param {LinkChoice[]} choices
 */
export function linkPicker(label, choices) {
    return el('div', {class: 'picker', role: 'group', 'aria-label': label}, choices.map(choice => {
        const link = el('a', {href: linkWith(choice.changes), title: choice.meaning,
            'aria-current': choice.current && 'true', 'data-focus': `${label} ${choice.text}`}, choice.text);
        /* The rest of the address, such as the selected line, may have changed since this was drawn. */
        link.addEventListener('click', () => link.href = linkWith(choice.changes));
        return link;
    }));
}

/**
 * Links that choose the address's `metric`.
 * @param {Metric[]} metrics
 * @param {Metric} current
 * @param {RouteChanges} alsoChange
 */
export function metricPicker(metrics, current, alsoChange = {}) {
    return linkPicker('Figure', metrics.map(metric => ({
        text: METRICS[metric].label,
        meaning: METRICS[metric].meaning,
        changes: {...alsoChange, metric},
        current: metric === current,
    })));
}

/**
 * A menu whose choices are addresses.
 * @param {string} label
 * @param {{text: string, link: string, current: boolean}[]} choices
 */
export function linkMenu(label, choices) {
    const menu = el('select', {'aria-label': label, 'data-focus': label},
        choices.map(({text, link, current}) => el('option', {value: link, selected: current}, text)));
    menu.addEventListener('change', () => location.assign(menu.value));
    return menu;
}

/**
 * @param {string} text
 * @param {() => void} action
 */
export function button(text, action) {
    const element = el('button', {type: 'button'}, text);
    element.addEventListener('click', action);
    return element;
}

/**
 * A figure, with its digits in a tooltip.
 * @param {Metric} metric
 * @param {number} value
 */
export function figure(metric, value) {
    return el('span', {title: exactMetric(metric, value)}, formatMetric(metric, value));
}

/**
 * The class that gives a metric its colour and pattern.
 * @param {Metric} metric
 */
function partClass(metric) {
    if (metric === 'wait_ns' || CPU_PARTS.includes(metric))
        return `part-${metric.replace('_ns', '')}`;
    return metric.endsWith('_bytes') || metric === 'allocs' ? 'part-heap' : 'part-plain';
}

/**
 * A bar whose full length is `scale`. That of CPU time shows its three parts.
 * @param {Metric} metric
 * @param {Figures} figures
 * @param {number} scale
 */
export function bar(metric, figures, scale) {
    const parts = (metric === 'cpu_ns' ? CPU_PARTS : [metric]).filter(part => figures[part] > 0);
    const label = parts.map(part => `${METRICS[part].label} ${formatMetric(part, figures[part])}`).join(', ');
    return el('span', {class: 'bar', role: 'img', title: label},
        parts.map(part => el('span', {class: partClass(part), style: `width: ${100 * figures[part] / scale}%`})));
}

/**
 * The key to the bars of time, with the totals if they are given.
 * @param {Metric[]} parts
 * @param {Figures} [totals]
 */
export function timeLegend(parts, totals) {
    return el('div', 'legend', parts.map(part => el('span', {title: METRICS[part].meaning},
        el('i', `swatch ${partClass(part)}`), METRICS[part].label.replace(' time', ''),
        totals && el('b', '', formatTime(totals[part])))));
}

/**
 * A headline figure.
 * @param {string} label
 * @param {Child} value
 * @param {...Child} detail
 */
export function tile(label, value, ...detail) {
    return el('div', 'tile', el('dt', '', label), el('dd', 'tile-value', value), el('dd', 'tile-detail', detail));
}
