/* The ranking of lines, loops, functions or files. */
#ifndef PROFMERGE_REPORT_TOP_H
#define PROFMERGE_REPORT_TOP_H

#include "report/analysis/regions.h"
#include "report/view.h"

typedef struct {
    Grouping by;
    Measure sort; /* one of region_measures that the profile measured */
    size_t limit;
} TopOptions;

void top_print(const View *view, const TopOptions *options);

#endif
