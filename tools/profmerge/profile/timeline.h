/* Arithmetic on timelines. A value holds from its point until the next, and is 0 before the first. */
#ifndef PROFMERGE_PROFILE_TIMELINE_H
#define PROFMERGE_PROFILE_TIMELINE_H

#include "profile/model.h"

uint64_t timeline_at(const Timeline *timeline, uint64_t time_ns);
/* The highest value from one moment to another, both included. */
uint64_t timeline_highest(const Timeline *timeline, uint64_t from_ns, uint64_t to_ns);

/* Drops the points up to `time_ns` and shifts the rest, so that this moment becomes time 0. The timeline then starts
 * with `value`. */
void timeline_cut(Timeline *timeline, uint64_t time_ns, uint64_t value);
/* Adds a share of `part`, from 0 to 1, to `sum`. */
void timeline_add(Timeline *sum, const Timeline *part, double share);

#endif
