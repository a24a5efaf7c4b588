/* A profile's figures by line, loop, function or file, and rankings of them. */
#ifndef PROFMERGE_REPORT_ANALYSIS_REGIONS_H
#define PROFMERGE_REPORT_ANALYSIS_REGIONS_H

#include "profile/model.h"

typedef enum { BY_LINE, BY_LOOP, BY_FUNCTION, BY_FILE } Grouping;

/* What a region can be ranked by: any Column, or one of these. */
enum {
    MEASURE_CPU_NS = COLUMN_LIMIT, /* own, library and system time */
    MEASURE_TOTAL_CPU_NS,          /* COLUMN_TOTAL_NS without waiting */
    MEASURE_CALLS,                 /* of a function */
    MEASURE_ENTRIES,               /* of a loop */
    MEASURE_PASSES,                /* of a loop */
    MEASURE_LIMIT
};

/* A span of source. Its figures are the sums over its lines, except that totals count each calling
 * path once, and that COLUMN_PEAK_BYTES is that of its largest line. */
typedef struct {
    uint32_t file, line, last_line;
    uint32_t function; /* NO_INDEX for a file */
    bool has_count, has_calls;
    uint64_t values[MEASURE_LIMIT];
    uint64_t samples;
} Region;

typedef struct {
    Region *items;
    size_t count;
} Regions;

/* One region for each row of Profile.lines, loops, functions or files, in that table's order. The
 * caller frees `items`. */
Regions regions_of(const Profile *profile, Grouping grouping);
/* Drops the regions in which the measure is 0, and puts the largest first. */
void regions_rank(Regions *regions, unsigned measure);
/* The same, but it also keeps every region that ran. */
void regions_rank_all(Regions *regions, unsigned measure);

#endif
