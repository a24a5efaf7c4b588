/* A profile's figures by line, loop, function or file, and rankings of them. */
#ifndef PROFMERGE_REPORT_ANALYSIS_REGIONS_H
#define PROFMERGE_REPORT_ANALYSIS_REGIONS_H

#include "profile/model.h"

typedef enum { BY_LINE, BY_LOOP, BY_FUNCTION, BY_FILE } Grouping;

/* A span of source. Its figures are those of its lines, merged, except that totals with callees count each calling path
 * once. */
typedef struct {
    uint32_t file, line, last_line;
    uint32_t function; /* NO_INDEX for a file */
    bool has_count, has_calls;
    Amounts values;
} Region;

typedef struct {
    Region *items;
    size_t count;
} Regions;

/* "line", "loop", "function" or "file". */
const char *grouping_name(Grouping grouping);
/* The measures that regions of this kind can be ranked by. Only loops have passes, for example. */
MeasureSet region_measures(Grouping grouping);

/* One region for each row of Profile.lines, loops, functions or files, in that table's order. The
 * caller frees `items`. */
Regions regions_of(const Profile *profile, Grouping grouping);
/* Drops the regions in which the measure is 0, and puts the largest first. */
void regions_rank(Regions *regions, Measure measure);
/* The same, but it also keeps every region that ran. */
void regions_rank_all(Regions *regions, Measure measure);

#endif
