/* The overview's account of the heap's peak, and of who held the memory then. */
import {largest} from '../data/collections.js';
import {formatShare} from '../data/format.js';
import {el} from '../ui/dom.js';
import {snippet} from '../ui/highlight.js';
import {Table} from '../ui/table.js';
import {card, figure, footnote, placeLink, tile} from '../ui/widgets.js';
import {explainHolders} from './explanations.js';
import {wrapperCallers} from './wrapper-callers.js';

const HOLDER_ROWS = 5;

/**
 * The lines that held memory at the peak, and what is outside the project, with the largest first.
 * @param {Profile} profile
 */
function peakHolders(profile) {
    const outside = {...profile.outside, file: -1, line: 0};
    return largest([...profile.lines, ...profile.unnumbered, outside], holder => holder.at_peak_bytes || 0);
}

/** @param {Profile} profile */
export function peakTile(profile) {
    const {totals, measured, heap_peak_place: setter} = profile;
    const [holder] = peakHolders(profile);
    const detail = holder ?
        [`${formatShare(holder.at_peak_bytes, totals.at_peak_bytes)} at `, placeLink(profile, holder)] :
        setter.file >= 0 ? ['set at ', placeLink(profile, setter)] : [];
    if (measured.includes('peak_bytes') || totals.peak_bytes > 0)
        return tile('Heap peak', figure('peak_bytes', totals.peak_bytes), ...detail);
    return measured.includes('at_peak_bytes') &&
        tile('Live at the peak', figure('at_peak_bytes', totals.at_peak_bytes), ...detail);
}

/** @param {Profile} profile */
export function peakCard(profile) {
    const rows = peakHolders(profile);
    /** @type {import('../ui/table.js').TableColumn<typeof rows[0]>[]} */
    const columns = [
        {label: 'At peak', cell: row => figure('at_peak_bytes', row.at_peak_bytes)},
        {label: 'Share', cell: row => formatShare(row.at_peak_bytes, profile.totals.at_peak_bytes)},
        {label: 'Line', kind: 'text', cell: row => placeLink(profile, row)},
        {label: 'Code', kind: 'wide', cell: row => row.file >= 0 &&
            [snippet(profile.files[row.file], row.line), wrapperCallers(profile, row, 'at_peak_bytes')]},
    ];
    return rows.length > 0 && card('Largest holders at the heap\'s peak',
        el('a', {href: '#view=flame&metric=at_peak_bytes'}, 'By calling path'),
        new Table(columns, rows, HOLDER_ROWS).element, footnote(explainHolders(profile)));
}
