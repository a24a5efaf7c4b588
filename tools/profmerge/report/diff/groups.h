/* Sums a side's figures by function, by file, or over all that is selected. For the comparison's own use. */
#ifndef PROFMERGE_REPORT_DIFF_GROUPS_H
#define PROFMERGE_REPORT_DIFF_GROUPS_H

#include "report/diff/compare.h"

/* An id names a file or a function on both sides at once. It is the index in the new profile. What only the old
 * profile has gets its old index plus the new profile's count, so that the two ranges do not overlap. */
uint32_t file_id(const Comparison *comparison, Side side, uint32_t file);
uint32_t function_id(const Comparison *comparison, Side side, uint32_t function);

/* The columns in which code can have no figure at all, which is not the same as 0. */
#define MAY_BE_LACKING (MEASURE_BIT(MEASURE_COUNT) | MEASURE_BIT(MEASURE_INSTRUCTIONS))
/* Those in which the line has none. */
MeasureSet line_lacks(const Profile *profile, const Line *line);

/* Whether the code that a function has in a row passes the filter. */
bool code_is_selected(const Comparison *comparison, Side side, uint32_t function, const Line *row);

/* Sets a side's totals to those of the code that passes the filter. Its peak is that of its largest line. */
void total_selected_code(Comparison *comparison, Side side);
/* Gives each of a side's labels its part of those totals. */
void total_selected_code_by_label(const Comparison *comparison, Side side, Labels *labels);
/* A row that neither side has, with no figures. */
DiffRow empty_row(void);
/* Appends the rows of the selected library functions and, if there is no filter, that of all else outside the project.
 * The table must have room for library_count + 1 more. */
void add_outside_rows(const Comparison *comparison, DiffTable *table);

/* Makes the totals and all rows, once the profiles, the matching and the columns are set. */
void build_tables(Comparison *comparison);
/* Fills `lines` and `row_of_line` with what passes the filter. */
void build_line_table(Comparison *comparison);

#endif
