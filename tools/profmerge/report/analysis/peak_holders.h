/* Who held the memory when the heap was at its peak. */
#ifndef PROFMERGE_REPORT_ANALYSIS_PEAK_HOLDERS_H
#define PROFMERGE_REPORT_ANALYSIS_PEAK_HOLDERS_H

#include "profile/model.h"

typedef struct {
    Place place; /* its file is NO_INDEX for what is outside the project */
    uint64_t bytes;
    uint32_t node;       /* of its calling path that held the most */
    uint64_t node_bytes; /* what that path held */
} PeakHolder;

typedef struct {
    PeakHolder *items; /* the largest first */
    size_t count;
} PeakHolders;

/* One for each line that has at_peak_bytes. The caller frees `items`. */
PeakHolders peak_holders_of(const Profile *profile);

#endif
