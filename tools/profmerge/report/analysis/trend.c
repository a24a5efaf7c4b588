/* Judges a timeline by its *floor*. The floor at some moment is the least number of bytes that is live at any time
 * from then to the end. For the values 5, 2, 6, 4, 8 the floor is 2, 2, 4, 4, 8.
 *
 * Blocks that come and go leave the floor alone. A table that is built once lifts it once, and a leak lifts it again
 * and again. The run is cut into equal slices of time, and a slice in which the floor goes up is a *rise*. Only a
 * floor that is still rising at the end is a leak's. */
#include "report/analysis/trend.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/timeline.h"

enum {
    SLICES = 32,
    INSTANTS = 512,
    FEWEST_RISES = 4,
    FEWEST_RISES_IN_NOISE = 20, /* a line that is level but noisy has about four rises by chance */
    SHORTEST_SPAN = SLICES / 4, /* growth within fewer slices is one burst */
    LEAST_GROWTH = 1024,
};

typedef struct {
    uint64_t floor[SLICES + 1];
    unsigned count, first, last; /* of the rises */
} Rises;

static uint64_t slice_start(uint64_t end_ns, unsigned slice) {
    return slice == SLICES ? end_ns : end_ns / SLICES * slice;
}

/* The floor at a time. A dip that lasts no longer than `instant_ns` is ignored, such as the one while a block is
 * replaced by a larger one. */
static uint64_t floor_at(const Timeline *timeline, uint64_t time_ns, uint64_t instant_ns) {
    uint64_t lowest = timeline_at(timeline, UINT64_MAX);
    if (timeline->point_count && time_ns < timeline->points[0].time_ns)
        return 0;
    for (size_t i = 0; i + 1 < timeline->point_count; i++) {
        const Point *point = &timeline->points[i];
        if (point[1].time_ns > time_ns && point[1].time_ns - point->time_ns > instant_ns)
            lowest = min_u64(lowest, point->value);
    }
    return lowest;
}

static Rises find_rises(const Timeline *timeline, uint64_t end_ns) {
    Rises rises = {0};
    for (unsigned i = 0; i <= SLICES; i++)
        rises.floor[i] = floor_at(timeline, slice_start(end_ns, i), end_ns / INSTANTS);
    for (unsigned i = 0; i < SLICES; i++) {
        if (rises.floor[i + 1] == rises.floor[i])
            continue;
        if (rises.count++ == 0)
            rises.first = i;
        rises.last = i;
    }
    return rises;
}

/* Whether the later half of the time since the first rise added under a fifth of what the earlier half did. A cache
 * that fills ever more slowly looks so, and is no leak. The first rise is left out, as it may be set-up. */
static bool levels_off(const Rises *rises) {
    unsigned start = rises->first + 1, middle = (start + SLICES) / 2;
    uint64_t earlier = rises->floor[middle] - rises->floor[start];
    uint64_t later = rises->floor[SLICES] - rises->floor[middle];
    return later < earlier / 5;
}

/* Whether the rises may be chance: the line was already about as high in the first half of the run as at the end, it
 * fell far more than twice, or its falls add up to far more than its growth. Two large falls are allowed, because an
 * array that doubles falls each time that it frees its old block, and only the last two of those falls are large. */
static bool is_noisy(const Timeline *timeline, const Rises *rises, uint64_t end_ns) {
    uint64_t growth = rises->floor[SLICES] - rises->floor[rises->first + 1];
    size_t large_falls = 0;
    uint64_t fallen = 0;
    for (size_t i = 1; i < timeline->point_count; i++) {
        uint64_t fall = subtract_u64(timeline->points[i - 1].value, timeline->points[i].value);
        large_falls += fall > growth / 3;
        fallen = add_u64(fallen, fall);
    }
    return large_falls > 2 || fallen / 3 > growth ||
           timeline_highest(timeline, 0, end_ns / 2) > rises->floor[SLICES] - growth / 8;
}

/* For how many slices the floor has been quiet at the end, or SLICES if its growth has stopped. It has once the quiet
 * time is more than twice the longest gap between rises, since the gaps of a doubling array double. A rise of under a
 * fifth of the mean does not break the quiet: a table that is built and then seldom added to has stopped. */
static unsigned quiet_slices(const Rises *rises) {
    uint64_t least = (rises->floor[SLICES] - rises->floor[rises->first + 1]) / (rises->count - 1) / 5;
    unsigned last = rises->first, longest_gap = 0;
    for (unsigned i = last + 1; i < SLICES; i++) {
        if (rises->floor[i + 1] - rises->floor[i] <= least)
            continue;
        if (i - last > longest_gap)
            longest_gap = i - last;
        last = i;
    }
    unsigned quiet = SLICES - 1 - last;
    return quiet > 2 * longest_gap ? SLICES : quiet;
}

/* The chance that the line will go on rising. After n rises, Laplace's rule of succession gives (n + 1) / (n + 2).
 * That is lowered if the rises began in the second half of the run, and by the quiet time at the end. */
static double likelihood_of(const Rises *rises) {
    double likelihood = (rises->count + 1.0) / (rises->count + 2.0);
    double watched = (double)(SLICES - rises->first) / SLICES;
    if (watched < 0.5)
        likelihood *= 0.5 + watched;
    return likelihood * (1 - share_of(quiet_slices(rises), SLICES));
}

static Trend judge_shape(const Timeline *timeline, uint64_t end_ns) {
    Rises rises = find_rises(timeline, end_ns);
    if (rises.count < FEWEST_RISES || rises.last < SLICES / 2 || rises.last - rises.first < SHORTEST_SPAN ||
        levels_off(&rises) || (is_noisy(timeline, &rises, end_ns) && rises.count < FEWEST_RISES_IN_NOISE))
        return (Trend){0};

    uint64_t first_rise = rises.floor[rises.first + 1] - rises.floor[rises.first];
    uint64_t growth = rises.floor[SLICES] - rises.floor[rises.first + 1];
    double likelihood = likelihood_of(&rises);
    if (growth < LEAST_GROWTH || likelihood == 0)
        return (Trend){0};
    bool first_is_setup = first_rise / 4 > growth / (rises.count - 1);
    return (Trend){.likelihood = likelihood,
                   .rate = rate_of((double)growth, end_ns - slice_start(end_ns, rises.first + 1)),
                   .grown_bytes = growth + (first_is_setup ? 0 : first_rise)};
}

/* A point at the very end was added when the profile was read. What it adds was too little to earn a point of its own,
 * and may have come at any time since the point before. So it is no sign of growth at the end, and is dated back. */
Trend trend_of(const Timeline *timeline, uint64_t end_ns) {
    size_t count = timeline->point_count;
    Point *points = xcopy(timeline->points, count, sizeof(Point));
    if (count >= 2 && points[count - 1].time_ns >= end_ns)
        points[count - 2].value = max_u64(points[count - 2].value, points[count - 1].value);
    Trend trend = judge_shape(&(Timeline){points, count}, end_ns);
    free(points);
    return trend;
}
