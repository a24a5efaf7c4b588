/* Lays two versions of a file side by side. */
#ifndef PROFMERGE_REPORT_DIFF_SIDE_BY_SIDE_H
#define PROFMERGE_REPORT_DIFF_SIDE_BY_SIDE_H

#include "report/diff/compare.h"

typedef struct {
    uint32_t line[SIDES]; /* 0 where that side has nothing */
} LinePair;

/* Every line of both versions once, each side in its own order. Two lines share an entry if they are partners, or
 * equal lines with no code. A line that moved stands alone at each end: line_partner tells where it went. */
typedef struct {
    LinePair *entries;
    size_t count;
} SideBySide;

/* Either file may be NO_INDEX. The caller frees `entries`. */
SideBySide align_file(const Comparison *comparison, uint32_t old_file, uint32_t new_file);

#endif
