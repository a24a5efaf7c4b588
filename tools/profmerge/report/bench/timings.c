/* The table of medians, and what a reader must know to trust it. */
#include "report/bench/timings.h"

#include "report/diff/print/cells.h"

#include <math.h>

const OtherFigure timing_figures[TIMING_KINDS] = {
    {"wall_ns", QUANTITY_TIME}, {"cpu_ns", QUANTITY_TIME}, {"peak_rss_bytes", QUANTITY_BYTES}};
static const char *const labels[TIMING_KINDS] = {"wall time", "CPU time", "peak resident memory"};

static Sample sample_of(const Timings *timings, Side side, TimingKind kind) {
    return (Sample){timings->sides[side].values[kind], timings->runs};
}

static RankTest test_of(const Timings *timings, TimingKind kind) {
    return rank_test(sample_of(timings, OLD, kind), sample_of(timings, NEW, kind));
}

static Ratio timing_ratio(const Timings *timings, TimingKind kind) {
    return ratio_of(sample_of(timings, OLD, kind), sample_of(timings, NEW, kind));
}

static bool is_significant(const Timings *timings, RankTest test) {
    return timings->runs >= FEWEST_TELLING_RUNS && test.p < SIGNIFICANCE;
}

Change timing_change(const Timings *timings, TimingKind kind) {
    long double old = median_of(sample_of(timings, OLD, kind)).median;
    long double new = median_of(sample_of(timings, NEW, kind)).median;
    return (Change){{old, new}, new - old, new != old &&is_significant(timings, test_of(timings, kind))};
}

static const char *verdict_of(const Timings *timings, TimingKind kind) {
    RankTest test = test_of(timings, kind);
    if (!is_significant(timings, test))
        return "no detectable difference";
    bool grew = 2 * test.u < (double)timings->runs * (double)timings->runs;
    if (kind == TIMING_PEAK_RSS)
        return grew ? "larger" : "smaller";
    return grew ? "slower" : "faster";
}

/* A slowed loop takes more time, but no more memory. */
static bool is_doubtful(const Timings *timings, TimingKind kind) {
    return timing_figures[kind].quantity == QUANTITY_TIME &&
           timings->sides[OLD].slowed.count + timings->sides[NEW].slowed.count > 0;
}

char *timing_warning(const Timings *timings, TimingKind kind) {
    return is_doubtful(timings, kind) ? marked_loops_warning(timings->sides[OLD].slowed, timings->sides[NEW].slowed)
                                      : NULL;
}

static void note_instrumentation(const Timings *timings, Notes *notes) {
    bool old = timings->sides[OLD].instrumented, new = timings->sides[NEW].instrumented;
    if (old && new)
        notes_add(notes, "Times and memory include instrumentation: both programs were built with the plugin.");
    else if (old || new)
        notes_add(notes, "Only the %s command's times and memory include instrumentation, which tells against it.",
                  side_name(old ? OLD : NEW));

    if (timings->explain_runs)
        notes_add(notes, "The figures below are from the explain commands, which were not timed.");
    else if (!old && !new)
        notes_add(notes, "Neither command wrote a profile, so there is no line diff. For one, build both again with "
                         "the plugin, and pass those builds as --explain-old and --explain-new.");
    else if (old != new)
        notes_add(notes, "The %s command wrote no profile, so there is no line diff.", side_name(old ? NEW : OLD));
}

static Notes notes_of(const Timings *timings) {
    Notes notes = {0};
    if (timings->work_differs)
        notes_add(&notes, "The two programs did different amounts of work, so the times above do not tell which is "
                          "faster. They are those of whole runs, and not per unit.");
    if (timings->is_narrowed)
        notes_add(&notes,
                  "The times and memory above are those of whole runs, which --thread and --phase do not narrow.");
    note_instrumentation(timings, &notes);
    for (Side side = OLD; side < SIDES; side++)
        variation_add_note(&timings->sides[side].variation, side_name(side), &notes);
    if (timings->runs < FEWEST_TELLING_RUNS) {
        notes_add(&notes, "With under %d runs the rank test can detect no difference.", FEWEST_TELLING_RUNS);
        notes_add(&notes, "A ratio needs %d runs for a confidence interval.", FEWEST_TELLING_RUNS);
    }
    for (TimingKind kind = 0; kind < TIMING_KINDS; kind++)
        if (!timing_ratio(timings, kind).known)
            notes_add(&notes, "There is no ratio of %s, because a run measured 0. Give the commands more work.",
                      labels[kind]);
    return notes;
}

static void print_commands(const Timings *timings, Page *page) {
    page_column(page, "side", ALIGN_LEFT);
    page_text_column(page, "command", TEXT_LABEL);
    page_text_column(page, "explained by", TEXT_LABEL);
    for (Side side = OLD; side < SIDES; side++) {
        page_cell(page, COLOR_NONE, side_name(side));
        page_code(page, COLOR_NONE, timings->sides[side].command);
        page_code(page, COLOR_NONE, timings->explain_runs ? timings->sides[side].explain_command : "");
    }
    page_end_table(page);
}

/* Three significant digits or more. A ratio close to 1 gets enough of them to show on which side of 1 it is, since that
 * is what a reader looks for in an interval: 12.3, 1.05, 0.987, 1.0004. */
static Figure format_ratio(double ratio) {
    int decimals = 2 - (int)floor(log10(ratio));
    if (ratio != 1)
        decimals = (int)fmax(decimals, fabs(ratio - 1) < 1 ? -floor(log10(fabs(ratio - 1))) : 0);
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f", decimals, ratio);
    return figure;
}

static void add_ratio_cells(Page *page, Ratio ratio, Color color) {
    page_cell(page, color, ratio.known ? format_ratio(ratio.estimate).text : "");
    char *interval =
        ratio.bounded ? xformat("%s to %s", format_ratio(ratio.low).text, format_ratio(ratio.high).text) : xstrdup("");
    page_cell(page, COLOR_DIM, interval);
    free(interval);
}

static void add_median_cells(Page *page, Sample sample, Quantity quantity, bool exact) {
    Median median = median_of(sample);
    page_cell(page, COLOR_NONE, format_amount(quantity, median.median, exact).text);
    char *interval = xformat("%s to %s", format_value(quantity, median.low, exact).text,
                             format_value(quantity, median.high, exact).text);
    page_cell(page, COLOR_DIM, interval);
    free(interval);
}

static void add_timing_row(Page *page, const Timings *timings, TimingKind kind, bool exact) {
    page_cell(page, COLOR_NONE, labels[kind]);
    for (Side side = OLD; side < SIDES; side++)
        add_median_cells(page, sample_of(timings, side, kind), timing_figures[kind].quantity, exact);
    Change change = timing_change(timings, kind);
    page_cell(page, color_of_change(change), format_change_share(change).text);
    add_ratio_cells(page, timing_ratio(timings, kind), color_of_change(change));
    page_cell(page, COLOR_YELLOW, is_doubtful(timings, kind) ? "*" : "");
    /* On a screen, p has a column of its own, which can be hidden. */
    bool is_apart = screen_width(page->out) > 0;
    char *p = xformat("%.2g", test_of(timings, kind).p),
         *verdict = xformat("%s (p = %s)", verdict_of(timings, kind), p);
    page_cell(page, color_of_change(change), is_apart ? verdict_of(timings, kind) : verdict);
    page_cell(page, COLOR_DIM, is_apart ? p : "");
    free(verdict);
    free(p);
}

void timings_print(const Timings *timings, bool exact, Page *page) {
    print_commands(timings, page);
    char *heading = xformat("Medians of %zu run%s each, with %.1f%% confidence intervals", timings->runs,
                            plural(timings->runs), 100 * median_of(sample_of(timings, OLD, TIMING_WALL_NS)).confidence);
    page_heading(page, COLOR_BOLD, heading, "");
    free(heading);
    page_column(page, "", ALIGN_LEFT);
    for (Side side = OLD; side < SIDES; side++) {
        page_column(page, side_name(side), ALIGN_RIGHT);
        page_column(page, "interval", ALIGN_LEFT);
        page_may_hide(page, 3);
    }
    page_column(page, "change", ALIGN_RIGHT);
    page_may_hide(page, 4);
    page_column(page, "new/old", ALIGN_RIGHT);
    page_column(page, "95% interval", ALIGN_LEFT);
    page_may_hide(page, 1);
    page_column(page, "", ALIGN_LEFT);
    page_column(page, "rank test", ALIGN_LEFT);
    page_column(page, "p", ALIGN_LEFT);
    page_may_hide(page, 2);
    for (TimingKind kind = 0; kind < TIMING_KINDS; kind++)
        add_timing_row(page, timings, kind, exact);
    page_end_table(page);
    char *warning = timing_warning(timings, TIMING_WALL_NS);
    if (warning)
        page_line(page, "* Warning: %s.", warning);
    free(warning);
    page_notes(page, notes_of(timings));
}

static void add_contender(const Timings *timings, Side side, cJSON *object) {
    const Contender *contender = &timings->sides[side];
    json_add_text(object, "command", contender->command);
    json_add_bool(object, "instrumented", contender->instrumented);
    json_add_text(object, "explain_command", contender->explain_command);
    variation_add_json(&contender->variation, object);
    marked_loops_add_json(contender->slowed, json_add_array(object, "slowed_loops"));
    for (TimingKind kind = 0; kind < TIMING_KINDS; kind++) {
        cJSON *figure = json_add_object(object, timing_figures[kind].name);
        Median median = median_of(sample_of(timings, side, kind));
        json_add_double(figure, "median", (double)median.median);
        json_add_u64(figure, "low", median.low);
        json_add_u64(figure, "high", median.high);
        json_add_double(figure, "confidence", median.confidence);
        cJSON *samples = json_add_array(figure, "samples");
        for (size_t run = 0; run < timings->runs; run++)
            json_add_u64(samples, NULL, contender->values[kind][run]);
    }
}

static void add_ratio(Ratio ratio, cJSON *object) {
    json_add_double(object, "estimate", ratio.known ? ratio.estimate : NAN);
    json_add_double(object, "low", ratio.bounded ? ratio.low : NAN);
    json_add_double(object, "high", ratio.bounded ? ratio.high : NAN);
    json_add_double(object, "confidence", ratio.bounded ? ratio.confidence : NAN);
}

void timings_add_json(const Timings *timings, cJSON *object) {
    json_add_u64(object, "runs", timings->runs);
    json_add_u64(object, "warmup", timings->warmup);
    json_add_u64(object, "explain_runs", timings->explain_runs);
    for (Side side = OLD; side < SIDES; side++)
        add_contender(timings, side, json_add_object(object, side_name(side)));
    cJSON *tests = json_add_object(object, "tests");
    for (TimingKind kind = 0; kind < TIMING_KINDS; kind++) {
        cJSON *item = json_add_object(tests, timing_figures[kind].name);
        RankTest test = test_of(timings, kind);
        change_add_json(timing_change(timings, kind), item);
        json_add_double(item, "u", test.u);
        json_add_double(item, "p", test.p);
        json_add_text(item, "verdict", verdict_of(timings, kind));
        char *warning = timing_warning(timings, kind);
        json_add_text(item, "warning", warning);
        free(warning);
        add_ratio(timing_ratio(timings, kind), json_add_object(item, "ratio"));
    }
    notes_move_to_json(notes_of(timings), object, "notes");
}
