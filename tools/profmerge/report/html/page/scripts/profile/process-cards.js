/* The overview's account of processes and how each ended. */
import {groupBy} from '../data/collections.js';
import {formatBytes, formatTime} from '../data/format.js';
import {el} from '../ui/dom.js';
import {Table} from '../ui/table.js';
import {card, footnote} from '../ui/widgets.js';
import {processName} from './memory-card.js';

const PROCESS_ROWS = 10;
const MOST_BADGES = 3;

/**
 * @param {Process} process
 * @param {string} text
 */
function endingBadge(process, text = process.ending) {
    return el('span', process.failed ? 'badge failed' : 'badge', text);
}

/**
 * One badge for each way in which processes ended, failures first.
 * @param {Profile} profile
 */
export function endingBadges(profile) {
    const groups = [...groupBy(profile.processes, process => process.ending).values()];
    groups.sort((a, b) => Number(b[0].failed) - Number(a[0].failed));
    const several = profile.processes.length > 1;
    return groups.slice(0, MOST_BADGES).map(group =>
        endingBadge(group[0], several ? `${group[0].ending} × ${group.length}` : group[0].ending));
}

/** @param {Profile} profile */
export function processCard(profile) {
    const bytes = (/** @type {number | null} */ value) => value === null ? '' : formatBytes(value);
    const time = (/** @type {number | null} */ value) => value === null ? '' : formatTime(value);
    const hosts = new Set(profile.processes.map(process => process.host));
    /** @type {import('../ui/table.js').TableColumn<Process>[]} */
    const columns = [
        {label: 'Process', kind: 'text', cell: row => processName(row) + (hosts.size > 1 ? ` on ${row.host}` : '')},
        {label: 'Command', kind: 'wide', cell: row => el('code', {class: 'command', title: row.command}, row.command)},
        {label: 'Ending', kind: 'text', cell: row => endingBadge(row)},
        {label: 'Wall time', cell: row => time(row.wall_ns)},
        {label: 'CPU time', cell: row => time(row.cpu_ns)},
        {label: 'Heap peak', cell: row => bytes(row.heap_peak)},
        {label: 'Resident peak', cell: row => bytes(row.resident_peak)},
    ];
    const rows = [...profile.processes].sort((a, b) => Number(b.failed) - Number(a.failed));
    return rows.length > 1 && card('Processes', null, new Table(columns, rows, PROCESS_ROWS).element,
        footnote(profile.measured.includes('cpu_ns') && 'These CPU times are the kernel\'s, and not sums of samples.'));
}
