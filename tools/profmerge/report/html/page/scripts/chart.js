/* Figures over time: a chart with axes, and a sparkline. */
import {maximum} from './collections.js';
import {el, fill, svg} from './dom.js';
import {formatBytes, formatTime} from './format.js';

/** @typedef {{label: import('./dom.js').Child, style: string, points: Point[]}} Series */

const PLOT_SIZE = 1000; /* in the SVG's own units, which are stretched to fit */
const GRID_STEPS = 4;

/**
 * @param {Point[]} points
 * @param {number} duration
 * @param {number} top
 */
function plotLine(points, duration, top) {
    const x = (/** @type {number} */ time) => (PLOT_SIZE * time / (duration || 1)).toFixed(1);
    const y = (/** @type {number} */ value) => (PLOT_SIZE * (1 - value / (top || 1))).toFixed(1);
    const steps = points.map(([time, value]) => `${x(time)} ${y(value)}`).join('L');
    return svg('g', {},
        svg('path', {class: 'area', d: `M${x(points[0][0])} ${PLOT_SIZE}L${steps}V${PLOT_SIZE}Z`}),
        svg('path', {class: 'stroke', d: `M${steps}h0`}));
}

/**
 * @param {string} label
 * @param {SVGElement[]} content
 */
function canvas(label, content) {
    const viewBox = `0 0 ${PLOT_SIZE} ${PLOT_SIZE}`;
    return svg('svg', {viewBox, preserveAspectRatio: 'none', role: 'img', 'aria-label': label}, content);
}

/** @param {Point[]} points */
function peakOf(points) {
    return maximum(points, point => point[1]);
}

/**
 * A line's live bytes through the life of its process.
 * @param {Point[]} points
 * @param {number} duration
 */
export function sparkline(points, duration) {
    const label = `Live bytes over time, up to ${formatBytes(peakOf(points))}`;
    const line = plotLine(points, Math.max(duration, points[points.length - 1][0]), peakOf(points));
    return el('span', {class: 'sparkline series-heap', title: label}, canvas(label, [line]));
}

/**
 * The top of a scale of bytes, such that its grid lines are round.
 * @param {number} peak
 */
function roundTop(peak) {
    const power = 2 ** Math.floor(Math.log2(Math.max(peak, GRID_STEPS * GRID_STEPS)));
    return Math.ceil(Math.max(peak, power) / (power / GRID_STEPS)) * power / GRID_STEPS;
}

/**
 * The last reading at or before a time.
 * @param {Point[]} points
 * @param {number} time
 */
function readingAt(points, time) {
    return points.filter(point => point[0] <= time).pop();
}

/**
 * A chart whose key gives each series' highest point, or its value under the pointer.
 * @param {Series[]} series Each with at least one point.
 * @param {'bytes' | 'percent'} unit
 */
export function timeChart(series, unit) {
    const format = unit === 'bytes' ? formatBytes : (/** @type {number} */ value) => `${value}%`;
    const duration = maximum(series, ({points}) => points[points.length - 1][0]);
    const peak = maximum(series, ({points}) => peakOf(points));
    const top = unit === 'bytes' ? roundTop(peak) : 100;
    const fractions = Array.from({length: GRID_STEPS + 1}, (_, step) => step / GRID_STEPS);
    const lines = series.map(({style, points}) => svg('g', {class: style}, plotLine(points, duration, top)));
    const cursor = el('span', {class: 'chart-cursor', hidden: true});
    const plot = el('div', 'chart-plot', canvas(`Up to ${format(peak)} in ${formatTime(duration)}`, lines), cursor);
    const values = series.map(() => el('b'));

    /** @param {number | null} fraction Of the width; null when the pointer is away. */
    function read(fraction) {
        cursor.hidden = fraction === null;
        cursor.style.left = `${100 * (fraction || 0)}%`;
        cursor.dataset.time = formatTime(Math.round((fraction || 0) * duration));
        series.forEach(({points}, index) => {
            const point = fraction === null ? [0, peakOf(points)] : readingAt(points, fraction * duration);
            fill(values[index], point ? format(point[1]) : '–');
        });
    }

    plot.addEventListener('pointermove', event => {
        const box = plot.getBoundingClientRect();
        read(Math.min(1, Math.max(0, (event.clientX - box.left) / box.width)));
    });
    plot.addEventListener('pointerleave', () => read(null));
    read(null);
    return el('div', 'chart',
        el('div', 'chart-y', fractions.map(part => el('span', '', format(part * top)))),
        plot,
        el('div', 'chart-x', fractions.map(part => el('span', '', part ? formatTime(part * duration) : '0'))),
        el('div', 'legend', series.map(({label, style}, index) =>
            el('span', style, el('i', 'line-key'), label, values[index]))));
}
