/* A figure over time, in a fixed number of points. Time is cut into equal steps, each of which keeps
 * its last point; when the points run out, the step doubles. */
#ifndef LINEPROF_RUNTIME_TIMELINE_H
#define LINEPROF_RUNTIME_TIMELINE_H

#include "base/system.h"

#include <lineprof/raw.h>

typedef struct {
    struct lineprof_raw_timeline *record;
    unsigned step_shift; /* a step is 2 to this many nanoseconds */
} Timeline;

/* False if there is no room. Hold the tables' lock. */
bool timeline_start(Timeline *timeline, uint32_t site);

/* Zeros if there is none. */
struct lineprof_raw_point timeline_last(const Timeline *timeline);

/* One thread at a time. */
void timeline_add(Timeline *timeline, struct lineprof_raw_point point);

#endif
