/* Lays two versions of a file side by side. */
#ifndef PROFMERGE_REPORT_DIFF_LISTING_H
#define PROFMERGE_REPORT_DIFF_LISTING_H

#include "report/diff/compare.h"

typedef struct {
    uint32_t line[SIDES]; /* 0 where that side has nothing */
} ListingEntry;

/* Every line of both versions once, each side in its own order. Two lines share an entry if they are partners, or
 * equal lines with no code. A line that moved stands alone at each end: line_partner tells where it went. */
typedef struct {
    ListingEntry *entries;
    size_t count;
} Listing;

/* Either file may be NO_INDEX. The caller frees `entries`. */
Listing align_file(const Comparison *comparison, uint32_t old_file, uint32_t new_file);

#endif
