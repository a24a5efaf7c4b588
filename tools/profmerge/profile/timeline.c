/* Arithmetic on timelines. */
#include "profile/timeline.h"

#include "base/memory.h"
#include "base/number.h"

/* How many points lie at or before a moment. */
static size_t points_until(const Timeline *timeline, uint64_t time_ns) {
    _Static_assert(offsetof(Point, time_ns) == 0, "the search goes by a point's first field");
    return array_count_up_to(timeline->points, timeline->point_count, sizeof(Point), time_ns);
}

uint64_t timeline_at(const Timeline *timeline, uint64_t time_ns) {
    size_t count = points_until(timeline, time_ns);
    return count ? timeline->points[count - 1].value : 0;
}

uint64_t timeline_highest(const Timeline *timeline, uint64_t from_ns, uint64_t to_ns) {
    uint64_t value = timeline_at(timeline, from_ns);
    size_t end = points_until(timeline, to_ns);
    for (size_t i = points_until(timeline, from_ns); i < end; i++)
        value = max_u64(value, timeline->points[i].value);
    return value;
}

void timeline_cut(Timeline *timeline, uint64_t time_ns, uint64_t value) {
    size_t first = points_until(timeline, time_ns);
    Timeline rest = {.points = xcalloc(timeline->point_count - first + 1, sizeof(Point))};
    rest.points[rest.point_count++] = (Point){0, value};
    for (size_t i = first; i < timeline->point_count; i++)
        rest.points[rest.point_count++] =
            (Point){subtract_u64(timeline->points[i].time_ns, time_ns), timeline->points[i].value};
    free(timeline->points);
    *timeline = rest;
}

static int compare_times(const void *a, const void *b) {
    return compare_u64(((const Point *)a)->time_ns, ((const Point *)b)->time_ns);
}

void timeline_add(Timeline *sum, const Timeline *part, double share) {
    size_t count = sum->point_count + part->point_count;
    Timeline both = {.points = xcalloc(count, sizeof(Point))};
    for (size_t i = 0; i < count; i++)
        both.points[i] = i < sum->point_count ? sum->points[i] : part->points[i - sum->point_count];
    array_sort(both.points, count, sizeof(Point), compare_times);
    for (size_t i = 0; i < count; i++) {
        uint64_t time_ns = both.points[i].time_ns;
        if (both.point_count && both.points[both.point_count - 1].time_ns == time_ns)
            continue;
        uint64_t added = (uint64_t)((long double)timeline_at(part, time_ns) * share);
        both.points[both.point_count++] = (Point){time_ns, add_u64(timeline_at(sum, time_ns), added)};
    }
    free(sum->points);
    *sum = both;
}
