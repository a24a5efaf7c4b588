/* The columns' names and meanings. */
#ifndef PROFMERGE_PROFILE_COLUMNS_H
#define PROFMERGE_PROFILE_COLUMNS_H

#include "base/error.h"
#include "base/text/figure.h"
#include "profile/model.h"

#define COLUMN_BIT(column) (1U << (column))
/* Sets of columns, for Profile.measured. */
#define CPU_COLUMNS (COLUMN_BIT(COLUMN_OWN_NS) | COLUMN_BIT(COLUMN_LIBRARY_NS) | COLUMN_BIT(COLUMN_SYSTEM_NS))
#define HEAP_COLUMNS                                                                                     \
    (COLUMN_BIT(COLUMN_ALLOCS) | COLUMN_BIT(COLUMN_ALLOC_BYTES) | COLUMN_BIT(COLUMN_TOTAL_ALLOC_BYTES) | \
     COLUMN_BIT(COLUMN_PEAK_BYTES) | COLUMN_BIT(COLUMN_LIVE_BYTES))

/* The name in CSV, JSON and options: "alloc_bytes". */
const char *column_name(Column column);
/* A short heading for a text table: "bytes". */
const char *column_heading(Column column);
/* A few words: "Heap bytes allocated". */
const char *column_description(Column column);
Quantity column_quantity(Column column);
/* Whether the lines' values, with what is outside the project, sum to the profile's total. */
bool column_adds_up(Column column);

/* Finds a column by name. The error, which may be null, lists the valid names. */
bool column_find(const char *name, Column *column, Error *error);
/* Fails, saying what to turn on, unless the profile measured the column. */
bool column_require(const Profile *profile, Column column, Error *error);

/* A cost's part of a column. A total_ column gives the sum of its parts; a column that no Cost
 * holds (count, peak_bytes, copy_bytes) gives 0. */
uint64_t cost_value(const Cost *cost, Column column);
/* Own, library and system time. */
uint64_t cost_cpu_ns(const Cost *cost);
/* The same from the `values` of a line or function, or from a profile's `totals`. */
uint64_t values_cpu_ns(const uint64_t values[COLUMN_LIMIT]);

#endif
