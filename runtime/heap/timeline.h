/* A figure over time, in a fixed number of points. Time is cut into equal steps, and only the last point of each
 * step is kept. When the points run out, the length of a step doubles. */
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

/* The latest point, or zeros if there is none. */
struct lineprof_raw_point timeline_last(const Timeline *timeline);

/* Only one thread at a time may add to a timeline. */
void timeline_add(Timeline *timeline, struct lineprof_raw_point point);

#endif
