/* The figures that an export with calling paths can hold: those that add up over lines. */
#ifndef PROFMERGE_REPORT_EXPORTS_FIGURES_H
#define PROFMERGE_REPORT_EXPORTS_FIGURES_H

#include "report/exports/export.h"

/* A viewer works out totals from the paths, so write each of these with amount_without_callees. */
typedef struct {
    Measure items[MEASURE_LIMIT];
    size_t count;
} ExportedMeasures;

/* Every measured column that adds up, and cpu_ns. The first is the one to show: that of --metric, or else CPU time,
 * bytes allocated, counts or instructions, whichever the profile has. Fails if there is none. */
bool choose_measures(const Profile *profile, Measure metric, ExportedMeasures *chosen, Error *error);

/* The columns that add up, but belong to a line and to no calling path. */
MeasureSet pathless_columns(void);

typedef struct {
    uint32_t function, file, line;
    uint32_t fact; /* its index in Profile.facts, or NO_INDEX if it is a line's count */
    Amounts values;
} PathlessCost;

/* The figures in those columns, by line. None is all zeros. With the profile's library_costs they add up to the
 * totals. The caller frees them. */
PathlessCost *pathless_costs(const Profile *profile, size_t *count);

#endif
