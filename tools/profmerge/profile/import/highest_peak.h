/* at_peak_bytes is that of one process. While raw files are read, this keeps the figures of the best one so far. */
#ifndef PROFMERGE_PROFILE_IMPORT_HIGHEST_PEAK_H
#define PROFMERGE_PROFILE_IMPORT_HIGHEST_PEAK_H

#include "profile/model.h"

typedef struct {
    uint32_t node, slice;
    uint64_t bytes;
} Holding;

/* Start from `HighestPeak highest = {0}`. */
typedef struct {
    Process process; /* only what peak_is_higher needs */
    bool is_known;   /* an older runtime did not record who held its peak */
    Holding *holdings;
    size_t holding_count;
} HighestPeak;

/* Takes over `holdings`. */
void highest_peak_offer(HighestPeak *highest, const Process *process, bool is_known, Holding *holdings, size_t count);

/* Puts the figures into the profile, unless one of its merged inputs had a higher peak. */
void highest_peak_finish(const HighestPeak *highest, Profile *profile);
void highest_peak_free(HighestPeak *highest);

#endif
