/* A profile's figures by line, loop, function or file, and rankings of them. */
#ifndef PROFMERGE_REPORT_ANALYSIS_REGIONS_H
#define PROFMERGE_REPORT_ANALYSIS_REGIONS_H

#include "profile/model.h"

typedef enum { BY_LINE, BY_LOOP, BY_FUNCTION, BY_FILE } Grouping;

/* A span of source. Its figures are those of its lines, merged, except that totals with callees count each calling path
 * once. A function or file also has its unnumbered rows. A loop has none, since their place is not known. */
typedef struct {
    uint32_t file, line, last_line;
    uint32_t function;  /* NO_INDEX for a file */
    MeasureSet unknown; /* what the profile has for other code, but not for all of this region; those values are 0 */
    bool count_unsure;  /* only for a line: see Line */
    /* For a loop, whether counting slowed it. For any other region, whether it has time in such a loop. */
    bool slowed;
    Amounts values;
    const char *library; /* the name of a library function, which has no file, line or function; else null */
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
/* Appends a region for each library function that has instructions. No other figure of such a region is known. */
void regions_add_library(const Profile *profile, Regions *regions);
/* Appends a region for each unnumbered row. Its line is 0. */
void regions_add_unnumbered(const Profile *profile, Regions *regions);
/* Whether the region's figure for the measure is known. */
bool region_has(const Profile *profile, const Region *region, Measure measure);
/* Drops the regions in which the measure is 0, and puts the largest first. */
void regions_rank(Regions *regions, Measure measure);
/* The same, but it also keeps every region that ran. */
void regions_rank_all(Regions *regions, Measure measure);

#endif
