/* A figure over time, in a fixed number of points. */
#include "heap/timeline.h"

#include "store/storage.h"

#define FIRST_STEP_SHIFT 12

_Static_assert(offsetof(struct lineprof_raw_point, bytes) == 8 && sizeof(struct lineprof_raw_point) == 16,
               "store_point writes a time and then bytes");

bool timeline_start(Timeline *timeline, uint32_t site) {
    struct lineprof_raw_timeline *record = storage_begin(LINEPROF_RAW_TIMELINE, sizeof *record);
    if (!record)
        return false;
    record->site = site;
    storage_commit(&record->record, offsetof(struct lineprof_raw_timeline, count));
    timeline->step_shift = FIRST_STEP_SHIFT;
    PUBLISH(timeline->record, record);
    return true;
}

struct lineprof_raw_point timeline_last(const Timeline *timeline) {
    uint64_t count = timeline->record->count;
    return count ? timeline->record->points[count - 1] : (struct lineprof_raw_point){0};
}

/* Both halves are stored at once, so that a kill cannot leave one point's time with another point's bytes. */
static void store_point(struct lineprof_raw_point *slot, struct lineprof_raw_point point) {
    arch_store_pair(slot, point.time_ns, point.bytes);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static bool share_a_step(const Timeline *timeline, struct lineprof_raw_point a, struct lineprof_raw_point b) {
    return a.time_ns >> timeline->step_shift == b.time_ns >> timeline->step_shift;
}

static void thin(Timeline *timeline) {
    struct lineprof_raw_timeline *record = timeline->record;
    timeline->step_shift++;
    uint64_t kept = 0;
    for (uint64_t i = 0; i < record->count; i++)
        if (i + 1 == record->count || !share_a_step(timeline, record->points[i], record->points[i + 1]))
            store_point(&record->points[kept++], record->points[i]);
    PUBLISH(record->count, kept);
}

void timeline_add(Timeline *timeline, struct lineprof_raw_point point) {
    struct lineprof_raw_timeline *record = timeline->record;
    while (record->count == LINEPROF_RAW_TIMELINE_POINTS)
        thin(timeline);
    uint64_t count = record->count;
    bool replaces_last = count > 0 && share_a_step(timeline, record->points[count - 1], point);
    store_point(&record->points[count - replaces_last], point);
    PUBLISH(record->count, count + !replaces_last);
}
