/* The overview's timelines: the memory of one process, and what the watcher read for whole runs. */
import {largest, maximum} from '../data/collections.js';
import {recordsCosts} from '../data/measures.js';
import {timeChart} from '../ui/chart.js';
import {currentRoute, linkWith} from '../ui/route.js';
import {card, emptyNotice, footnote, linkMenu, placeLink} from '../ui/widgets.js';
import {explainCurves} from './explanations.js';

const CHARTED_LINES = 3;

/** @param {Process} process */
export function processName(process) {
    return process.rank === null ? `Process ${process.pid}` : `Rank ${process.rank}`;
}

/**
 * @param {Profile} profile
 * @param {Timelines} timelines
 * @returns {import('../ui/chart.js').Series[]}
 */
function memorySeries(profile, timelines) {
    const lines = largest(timelines.lines, line => maximum(line.points, point => point[1]), CHARTED_LINES);
    return [
        {label: 'Resident', style: 'series-resident', points: timelines.resident},
        {label: 'Heap', style: 'series-heap', points: timelines.heap},
        ...lines.map((line, at) => ({label: placeLink(profile, line), style: `series-line${at}`, points: line.points})),
    ].filter(({points}) => points.length > 0);
}

/** @param {Profile} profile */
export function memoryCard(profile) {
    if (profile.narrowed)
        return false;
    const charted = profile.processes.filter(process => process.timelines);
    const shown = charted[Number(currentRoute().get('process'))] || charted[0];
    const series = shown && shown.timelines ? memorySeries(profile, shown.timelines) : [];
    const menu = charted.length > 1 && linkMenu('Process', charted.map((process, index) => ({
        text: `${processName(process)}: ${process.command}`,
        link: linkWith({process: index}),
        current: process === shown,
    })));
    const missing = profile.measured.includes('alloc_bytes') ? 'This profile holds no timeline of memory.' :
        recordsCosts(profile) ? 'The heap was not measured. A note above says why.' :
            'The heap was not measured. Compile with mode=full, the default, to see it.';
    const parts = shown && shown.timelines && shown.timelines.resident_parts;
    return card('Memory over time', menu, series.length > 0 ? timeChart(series, 'bytes') : emptyNotice(missing),
        footnote([shown && explainCurves(shown), parts && `Resident memory ${parts}.`].filter(Boolean).join(' ')));
}

/** @param {Profile} profile */
export function gaugeCards(profile) {
    return profile.gauges.map(({subject, name, unit, points}) =>
        card(subject, null, timeChart([{label: name, style: 'series-heap', points}], unit)));
}
