/* Gathers the readings of one figure into a Gauge, in bounded space. */
#ifndef PROFMERGE_WATCH_METER_H
#define PROFMERGE_WATCH_METER_H

#include "profile/model.h"

/* Start from `Meter meter = {.gauge = &zeroed_gauge}`. The gauge owns its points, and is up to date
 * after every call. */
typedef struct {
    Gauge *gauge;
    long double sum;
    uint64_t step_ns; /* the timeline keeps the highest reading of each stretch of this length */
} Meter;

void meter_add(Meter *meter, uint64_t time_ns, uint64_t value);
/* A value that the figure reached between two readings: it counts for the peak and the timeline. */
void meter_add_spike(Meter *meter, uint64_t time_ns, uint64_t value);

#endif
