/* Reads the embedded report and starts the page that fits it: one profile, or a comparison of two. */
import {MEASURES} from './data/measures.js';
import {prepareComparison, prepareProfile} from './data/model.js';
import {SIDES, hasSide, locateRow} from './diff/changes.js';
import {diffFunctionsView, diffOverviewView, sideLabel} from './diff/diff-overview.js';
import {diffSourceView} from './diff/diff-source.js';
import {overviewView} from './profile/overview.js';
import {sourceView} from './profile/source.js';
import {byId} from './ui/dom.js';
import {MARK_NOTES} from './ui/marks.js';
import {Shell} from './ui/shell.js';
import {startTheme} from './ui/theme.js';
import {flameView} from './views/flame.js';
import {functionsView} from './views/functions.js';
import {searchView} from './views/search.js';

/** @param {Profile} profile */
function showProfile(profile) {
    document.title = `${profile.command || 'Profile'} · lineprof`;
    const searched = {build: profile, label: '', lines: profile.lines, library: profile.library_functions};
    new Shell([
        {name: 'overview', label: 'Overview', open: () => overviewView(profile)},
        {name: 'source', label: 'Source', open: () => sourceView(profile)},
        {name: 'functions', label: 'Functions', open: () => functionsView(profile)},
        {name: 'flame', label: 'Flame graph', open: () => flameView([{build: profile, title: null, setting: 'zoom'}])},
    ], () => searchView([searched])).start();
}

/** @param {Comparison} comparison */
function showComparison(comparison) {
    document.title = `${comparison.names.old} → ${comparison.names.new} · lineprof`;
    const panes = SIDES.map(side =>
        ({build: comparison[side], title: sideLabel(comparison, side), setting: `${side}_zoom`}));
    const searched = () => [...SIDES].reverse().map(side => ({build: comparison[side], label: ` in the ${side} build`,
        lines: comparison.lines.map(row => locateRow(comparison, row, side).place),
        library: comparison.functions.filter(row => row.library && hasSide(row, side))}));
    new Shell([
        {name: 'overview', label: 'Changes', open: () => diffOverviewView(comparison)},
        {name: 'source', label: 'Side by side', open: () => diffSourceView(comparison)},
        {name: 'functions', label: 'Functions', open: () => diffFunctionsView(comparison)},
        {name: 'flame', label: 'Flame graphs', open: () => flameView(panes)},
    ], () => searchView(searched()), ['metric']).start();
}

startTheme();
/**
 * @type {{measures: typeof MEASURES, mark_notes: typeof MARK_NOTES} & ({profile: Profile} | {comparison: Comparison})}
 */
const report = JSON.parse(byId('report').textContent || '');
Object.assign(MEASURES, report.measures);
Object.assign(MARK_NOTES, report.mark_notes);
if ('profile' in report)
    showProfile(prepareProfile(report.profile));
else
    showComparison(prepareComparison(report.comparison));
