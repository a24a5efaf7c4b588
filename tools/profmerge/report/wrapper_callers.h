/* How reports name the main callers of a line in a thin wrapper. See analysis/wrappers.h. */
#ifndef PROFMERGE_REPORT_WRAPPER_CALLERS_H
#define PROFMERGE_REPORT_WRAPPER_CALLERS_H

#include "report/view.h"

/* Adds a row for each main caller, if the line has any. Call it after the line's own row, in a table whose last two
 * columns are a place and its source. */
void wrapper_add_rows(const View *view, Table *table, Place place, Measure measure);
/* "60.0% of its wait_ns from a.c:7 in parse, 30.0% from ...", or "" if it has none. The caller frees it. */
char *wrapper_sentence(const View *view, Place place, Measure measure);

/* Adds "wrapper": null, or an object with "measure" and "callers". */
void wrapper_add_json(const View *view, cJSON *object, Place place, Measure measure);
/* Adds "wrappers": an array of the lines that have main callers by any column, each with "column" and "wrapper". */
void wrapper_add_all_json(const View *view, cJSON *object);

#endif
