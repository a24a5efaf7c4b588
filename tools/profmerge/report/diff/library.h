/* The library functions of both sides, paired by name. For the comparison's own use. */
#ifndef PROFMERGE_REPORT_DIFF_LIBRARY_H
#define PROFMERGE_REPORT_DIFF_LIBRARY_H

#include "report/diff/compare.h"

/* Fills the comparison's `library`, which stays empty unless instructions are compared. All of it starts selected. */
void pair_library_functions(Comparison *comparison);
/* Selects those that a pattern names, as name_matches sees it, and tells whether there were any. */
bool select_library_functions(Comparison *comparison, const char *pattern);
/* Appends a row for each one that is selected. The table must have room for them. */
void add_library_rows(const Comparison *comparison, DiffTable *table);
/* For each of a side's library_costs, whether it is selected. The caller frees the result. */
bool *selected_library_costs(const Comparison *comparison, Side side);
/* The instructions that the selected ones have on a side. */
uint64_t selected_library_instructions(const Comparison *comparison, Side side);

#endif
