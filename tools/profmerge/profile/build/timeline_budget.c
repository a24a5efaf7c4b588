/* Drops the timelines of all but the largest processes. */
#include "profile/build/timeline_budget.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/build/builder.h"

#include <string.h>

typedef struct {
    Process *process;
    uint64_t peak;
} Holder;

static int compare_holders(const void *left, const void *right) {
    const Holder *a = left;
    const Holder *b = right;
    return a->peak != b->peak ? compare_u64(b->peak, a->peak) : strcmp(a->process->id, b->process->id);
}

static void drop_rss_timeline(Process *process) {
    free(process->rss.timeline.points);
    process->rss.timeline = (Timeline){0};
}

static void keep_highest(Profile *profile, Holder *holders, size_t count, void (*drop)(Process *)) {
    if (count > MAX_TIMELINE_PROCESSES) {
        array_sort(holders, count, sizeof *holders, compare_holders);
        for (size_t i = MAX_TIMELINE_PROCESSES; i < count; i++)
            drop(holders[i].process);
        profile_add_warning(profile,
                            "memory timelines, and so the search for leaks, cover only the %d largest processes",
                            MAX_TIMELINE_PROCESSES);
    }
    free(holders);
}

void profile_trim_timelines(Profile *profile) {
    Holder *heaps = NULL;
    Holder *residents = NULL;
    size_t heap_count = 0;
    size_t resident_count = 0;
    for (size_t i = 0; i < profile->process_count; i++) {
        Process *process = &profile->processes[i];
        if (process->heap.point_count > 0 || process->line_heap_count > 0)
            *ARRAY_PUSH(heaps, heap_count) = (Holder){process, process->heap_peak};
        if (process->rss.timeline.point_count > 0)
            *ARRAY_PUSH(residents, resident_count) = (Holder){process, process->rss.peak};
    }
    keep_highest(profile, heaps, heap_count, process_drop_heap_timelines);
    keep_highest(profile, residents, resident_count, drop_rss_timeline);
}
