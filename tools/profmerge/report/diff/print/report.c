/* Chooses the rows of a report. */
#include "report/diff/print/report.h"

#include <math.h>

static long double size_of_change(const DiffReport *report, size_t row) {
    Change change = row_change(report->comparison, report->rows.rows[row].figures, report->column);
    return change.changed ? fabsl(change.difference) : 0;
}

static bool row_grew(const DiffReport *report, size_t row) {
    Change change = row_change(report->comparison, report->rows.rows[row].figures, report->column);
    return change.changed && change.difference > 0;
}

/* Cuts the rows to `limit`. They are sorted: first those that grew, then those that shrank, each group by size. The
 * row that grew most is always kept. The other places go to the largest changes in either direction, so that many
 * small regressions cannot hide one large improvement. */
static void keep_largest(DiffReport *report, size_t limit) {
    DiffTable *table = &report->rows;
    size_t grown = 0;
    while (grown < table->count && row_grew(report, grown))
        grown++;
    size_t kept_grown = grown > 0, kept_others = 0;
    while (kept_grown + kept_others < limit) {
        size_t other = grown + kept_others;
        if (kept_grown < grown &&
            (other == table->count || size_of_change(report, kept_grown) >= size_of_change(report, other)))
            kept_grown++;
        else
            kept_others++;
    }
    for (size_t i = 0; i < kept_others; i++)
        table->rows[kept_grown + i] = table->rows[grown + i];
    table->count = limit;
}

/* The largest growth in a column among the report's rows. It is not `changed` if no row grew. */
static Change largest_growth(const DiffReport *report, Measure column) {
    Change largest = {0};
    for (size_t i = 0; i < report->rows.count; i++) {
        Change change = row_change(report->comparison, report->rows.rows[i].figures, column);
        if (change.changed && change.difference > largest.difference)
            largest = change;
    }
    return largest;
}

/* Cuts the rows to the limit. By default they are ranked by one column, often the count, so the cut can drop the row
 * that grew most in another, such as a line that only got slower. `overlooked` keeps that growth, for the report to
 * mention. */
static void limit_rows(DiffReport *report) {
    MeasureSet watched = report->options.sort == NO_MEASURE ? additive_columns() : 0;
    FOR_EACH_MEASURE (column, watched)
        report->overlooked[column] = largest_growth(report, column);
    keep_largest(report, report->options.row_limit);
    FOR_EACH_MEASURE (column, watched)
        report->overlooked[column].changed &=
            report->overlooked[column].difference > largest_growth(report, column).difference;
}

static void choose_rows(DiffReport *report) {
    const Comparison *comparison = report->comparison;
    const DiffOptions *options = &report->options;
    DiffTable all = options->by == BY_LINE ? comparison->lines : compare_groups(comparison, options->by);
    report->column = options->sort != NO_MEASURE ? options->sort : leading_column(comparison, all);
    report->rows = changed_rows(comparison, all, options->sort);
    report->changed_count = report->rows.count;
    if (options->row_limit > 0 && report->rows.count > options->row_limit)
        limit_rows(report);
    if (options->by != BY_LINE)
        free(all.rows);
}

static void find_rest(DiffReport *report, Side side) {
    amounts_merge(report->rest[side], report->comparison->totals[side], additive_columns());
    for (size_t i = 0; i < report->rows.count; i++)
        amounts_subtract(report->rest[side], report->rows.rows[i].figures[side]);
}

bool diff_report_init(DiffReport *report, const Comparison *comparison, const DiffOptions *options,
                      Sources *const sources[SIDES], Error *error) {
    *report = (DiffReport){.comparison = comparison, .options = *options};
    report->own_columns = comparison->compared & ~measures_with_callees();
    if (options->sort != NO_MEASURE && !comparison_require(comparison, options->sort, error))
        return fail(error, "--sort %s: %s", measures[options->sort].name, error->message);
    choose_rows(report);
    for (Side side = OLD; side < SIDES; side++) {
        report->views[side] = (View){.profile = comparison->profile[side], .sources = sources[side]};
        find_rest(report, side);
    }
    for (size_t i = 0; i < comparison->lines.count; i++)
        if (!row_is_outside(&comparison->lines.rows[i]))
            report->status_counts[comparison->lines.rows[i].status]++;
    return true;
}

void diff_report_free(DiffReport *report) {
    free(report->rows.rows);
    *report = (DiffReport){0};
}

const char *line_status_name(LineStatus status) {
    static const char *const names[LINE_NO_CODE + 1] = {[LINE_SAME] = "same",
                                                        [LINE_EDITED] = "edited",
                                                        [LINE_ADDED] = "added",
                                                        [LINE_REMOVED] = "removed",
                                                        [LINE_NO_CODE] = "no code"};
    return names[status];
}
