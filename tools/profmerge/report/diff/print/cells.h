/* The cells that the tables of a comparison have in common. */
#ifndef PROFMERGE_REPORT_DIFF_PRINT_CELLS_H
#define PROFMERGE_REPORT_DIFF_PRINT_CELLS_H

#include "report/diff/print/report.h"

/* "+1.50 KiB", "-3", or "no change". */
Figure format_difference(Quantity quantity, Change change, bool exact);
/* "+8.3%"; empty if there is no change, or nothing to take a share of. */
Figure format_change_share(Change change);
Color color_of_change(Change change);

/* Four columns: old, new, difference, and that as a share of the old. */
void add_change_columns(Page *page);
void add_change_cells(Page *page, Quantity quantity, Change change, bool exact);

/* A column for the difference in each. A narrow screen hides those that are `telling` last. */
void add_difference_columns(Page *page, MeasureSet columns, MeasureSet telling);

/* The columns of a row: old, new and difference in `shown`, then the differences in the others, where there are any.
 * The last column marks a row that shows time from a slowed loop.
 * A side that lacks the row, or its figure, has "-". With `quiet`, no change is an empty cell. */
void add_figure_columns(Page *page, const DiffReport *report, Measure shown, MeasureSet telling);
void add_figure_cells(Page *page, const DiffReport *report, const DiffRow *row, Measure shown, bool quiet);
void add_empty_figure_cells(Page *page, const DiffReport *report, Measure shown);

/* Every file that passes the filter, whole, those that changed most first. */
void print_listings(const DiffReport *report, Page *page);

#endif
