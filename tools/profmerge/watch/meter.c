/* Gathers readings. When the timeline is full, its stretches double in length. */
#include "watch/meter.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/raw/watch_file.h"

enum { FIRST_STEP_NS = 1000000 };

/* Adds the point, or keeps the higher of it and the last one if they share a stretch. */
static void place_point(Timeline *timeline, Point point, uint64_t step_ns) {
    Point *last = timeline->point_count ? &timeline->points[timeline->point_count - 1] : NULL;
    if (!last || point.time_ns / step_ns > last->time_ns / step_ns)
        *ARRAY_PUSH(timeline->points, timeline->point_count) = point;
    else if (point.value >= last->value && point.time_ns >= last->time_ns)
        *last = point;
}

static void thin_out(Meter *meter) {
    Timeline *timeline = &meter->gauge->timeline, thinned = {0};
    meter->step_ns *= 2;
    for (size_t i = 0; i < timeline->point_count; i++)
        place_point(&thinned, timeline->points[i], meter->step_ns);
    free(timeline->points);
    *timeline = thinned;
}

void meter_add_spike(Meter *meter, uint64_t time_ns, uint64_t value) {
    Gauge *gauge = meter->gauge;
    gauge->peak = max_u64(gauge->peak, value);
    meter->step_ns = max_u64(meter->step_ns, FIRST_STEP_NS);
    while (gauge->timeline.point_count >= WATCH_POINT_LIMIT)
        thin_out(meter);
    place_point(&gauge->timeline, (Point){time_ns, value}, meter->step_ns);
}

void meter_add(Meter *meter, uint64_t time_ns, uint64_t value) {
    Gauge *gauge = meter->gauge;
    if (gauge->n++ == 0)
        gauge->begin = value;
    gauge->end = value;
    meter->sum += (long double)value;
    gauge->mean = (uint64_t)(meter->sum / (long double)gauge->n + 0.5L);
    meter_add_spike(meter, time_ns, value);
}
