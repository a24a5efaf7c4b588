/* Figures and their differences as text. */
#include "report/diff/print/cells.h"

#include <math.h>

enum { FIGURE_CELLS = 4 };          /* old, new, difference and the mark */
enum { FIRST_DIFFERENCE_RANK = 3 }; /* so that they are hidden before the other columns of their tables */

Figure format_difference(Quantity quantity, Change change, bool exact) {
    Figure figure = {"no change"};
    if (change.changed)
        snprintf(figure.text, sizeof figure.text, "%c%.38s", change.difference < 0 ? '-' : '+',
                 format_amount(quantity, fabsl(change.difference), exact).text);
    return figure;
}

Figure format_change_share(Change change) {
    return change.changed && change.value[OLD] > 0
               ? format_growth((double)(100 * change.difference / change.value[OLD]))
               : (Figure){""};
}

Color color_of_change(Change change) {
    if (!change.changed)
        return COLOR_DIM;
    return change.difference > 0 ? COLOR_RED : COLOR_GREEN;
}

void add_change_columns(Page *page) {
    page_column(page, "old", ALIGN_RIGHT);
    page_column(page, "new", ALIGN_RIGHT);
    page_column(page, "difference", ALIGN_RIGHT);
    page_column(page, "", ALIGN_RIGHT);
}

void add_change_cells(Page *page, Quantity quantity, Change change, bool exact) {
    for (Side side = OLD; side < SIDES; side++)
        page_cell(page, COLOR_NONE, format_amount(quantity, change.value[side], exact).text);
    page_cell(page, color_of_change(change), format_difference(quantity, change, exact).text);
    page_cell(page, color_of_change(change), format_change_share(change).text);
}

void add_difference_columns(Page *page, MeasureSet columns, MeasureSet telling) {
    FOR_EACH_MEASURE (column, columns) {
        unsigned rank = measures[column].diff_rank ? measures[column].diff_rank : MEASURE_LIMIT;
        page_column(page, measures[column].name, ALIGN_RIGHT);
        page_may_hide(page, FIRST_DIFFERENCE_RANK + rank + (set_has(telling, column) ? 0 : MEASURE_LIMIT));
    }
}

void add_figure_columns(Page *page, const DiffReport *report, Measure shown, MeasureSet telling) {
    page_column(page, "old", ALIGN_RIGHT);
    page_may_hide(page, 1);
    page_column(page, "new", ALIGN_RIGHT);
    page_column(page, "difference", ALIGN_RIGHT);
    add_difference_columns(page, report->own_columns & ~MEASURE_BIT(shown), telling);
    page_column(page, "", ALIGN_LEFT);
}

static bool shows_slowed_time(const DiffReport *report, const DiffRow *row, Measure shown) {
    if (!row->slowed[OLD] && !row->slowed[NEW])
        return false;
    MeasureSet parts = measures[MEASURE_CPU_NS].parts;
    bool shows_time = set_has(parts, shown) || shown == MEASURE_TOTAL_NS;
    FOR_EACH_MEASURE (column, report->own_columns & parts)
        shows_time |= row_change(report->comparison, row->figures, column).changed;
    return shows_time;
}

static void add_difference_cell(Page *page, Change change, Measure column, bool exact, bool quiet) {
    page_cell(page, color_of_change(change),
              change.changed || !quiet ? format_difference(measures[column].quantity, change, exact).text : "");
}

void add_figure_cells(Page *page, const DiffReport *report, const DiffRow *row, Measure shown, bool quiet) {
    bool exact = report->options.exact;
    Change change = row_change(report->comparison, row->figures, shown);
    bool has_figure = false;
    for (Side side = OLD; side < SIDES; side++) {
        bool lacks_row = row->status == (side == OLD ? LINE_ADDED : LINE_REMOVED) && change.value[side] == 0;
        bool absent = lacks_row || set_has(row->lacks[side], shown);
        has_figure |= !absent;
        page_cell(page, COLOR_NONE,
                  absent ? "-" : format_amount(measures[shown].quantity, change.value[side], exact).text);
    }
    add_difference_cell(page, change, shown, exact, quiet || !has_figure);
    FOR_EACH_MEASURE (column, report->own_columns & ~MEASURE_BIT(shown))
        add_difference_cell(page, row_change(report->comparison, row->figures, column), column, exact, true);
    page_cell(page, COLOR_YELLOW, legend_mark(&page->legend, MARK_SLOWED, shows_slowed_time(report, row, shown)));
}

void add_empty_figure_cells(Page *page, const DiffReport *report, Measure shown) {
    for (int i = 0; i < FIGURE_CELLS; i++)
        page_cell(page, COLOR_NONE, "");
    FOR_EACH_MEASURE (column, report->own_columns & ~MEASURE_BIT(shown))
        page_cell(page, COLOR_NONE, "");
}
