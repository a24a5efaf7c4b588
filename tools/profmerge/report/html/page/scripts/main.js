/* Reads the embedded report and starts the page that fits it: one profile, or a comparison of two. */
import {MEASURES} from './data/measures.js';
import {prepareComparison, prepareProfile} from './data/model.js';
import {SIDES} from './diff/changes.js';
import {diffFunctionsView, diffOverviewView, sideTitle} from './diff/diff-overview.js';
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
    new Shell([
        {name: 'overview', label: 'Overview', open: () => overviewView(profile)},
        {name: 'source', label: 'Source', open: () => sourceView(profile)},
        {name: 'functions', label: 'Functions', open: () => functionsView(profile)},
        {name: 'flame', label: 'Flame graph', open: () => flameView([{build: profile, title: null, setting: 'zoom'}])},
    ], () => searchView([{build: profile, label: '', lines: profile.lines}])).start();
}

/** @param {Comparison} comparison */
function showComparison(comparison) {
    document.title = `${comparison.names.old} → ${comparison.names.new} · lineprof`;
    const panes = SIDES.map(side =>
        ({build: comparison[side], title: sideTitle(comparison, side), setting: `${side}_zoom`}));
    const searched = [...SIDES].reverse().map(side =>
        ({build: comparison[side], label: ` in the ${side} build`, lines: []}));
    new Shell([
        {name: 'overview', label: 'Changes', open: () => diffOverviewView(comparison)},
        {name: 'source', label: 'Side by side', open: () => diffSourceView(comparison)},
        {name: 'functions', label: 'Functions', open: () => diffFunctionsView(comparison)},
        {name: 'flame', label: 'Flame graphs', open: () => flameView(panes)},
    ], () => searchView(searched)).start();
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
