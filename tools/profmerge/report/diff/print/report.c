/* Chooses the rows of a report. */
#include "report/diff/print/report.h"

#include "report/diff/labels.h"
#include "report/diff/print/labels.h"
#include "report/diff/ranking.h"

static long double share_of_row(const DiffReport *report, size_t row) {
    return report->rows.rows[row].weight.share;
}

/* The first row from `row` on that grew, or else that shrank. It is the number of rows if there is none. */
static size_t next_row(const DiffReport *report, size_t row, bool grew) {
    while (row < report->rows.count && (share_of_row(report, row) > 0) != grew)
        row++;
    return row;
}

/* Cuts the rows to `limit`, and keeps their order. Among those that grew the largest comes first, and so it does among
 * those that shrank. The row that grew most is always kept. The other places go to the largest changes in either
 * direction, so that many small regressions cannot hide one large improvement. */
static void keep_largest(DiffReport *report, size_t limit) {
    DiffTable *table = &report->rows;
    bool *kept = xcalloc(table->count, sizeof *kept);
    size_t grown = next_row(report, 0, true), shrunk = next_row(report, 0, false);
    for (size_t i = 0; i < limit; i++) {
        bool take_grown = grown < table->count && (i == 0 || shrunk == table->count ||
                                                   share_of_row(report, grown) >= -share_of_row(report, shrunk));
        size_t *taken = take_grown ? &grown : &shrunk;
        kept[*taken] = true;
        *taken = next_row(report, *taken + 1, take_grown);
    }
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++)
        if (kept[i])
            table->rows[count++] = table->rows[i];
    table->count = count;
    free(kept);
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

/* Cuts the rows to the limit. The cut can drop the row that grew most in some column, if other columns changed by
 * larger shares. `overlooked` keeps that growth, for the report to mention. */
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
    report->rows = changed_rows(comparison, all, options->sort);
    report->changed_count = report->rows.count;
    if (options->row_limit > 0 && report->rows.count > options->row_limit)
        limit_rows(report);
    report->column = options->sort != NO_MEASURE ? options->sort : leading_column(comparison, report->rows);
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
    if (!options->by_label)
        choose_rows(report);
    else if (!choose_label_rows(report, error))
        return false;
    for (Side side = OLD; side < SIDES; side++) {
        report->views[side] = (View){.profile = comparison->profile[side], .sources = sources[side]};
        find_rest(report, side);
    }
    for (size_t i = 0; i < comparison->lines.count; i++)
        if (!row_is_outside(&comparison->lines.rows[i]) && !row_is_unnumbered(&comparison->lines.rows[i]))
            report->status_counts[comparison->lines.rows[i].status]++;
    return true;
}

void diff_report_free(DiffReport *report) {
    free(report->rows.rows);
    label_pairs_free(&report->labels);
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
