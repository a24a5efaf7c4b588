/* Pauses and resumes recording.
 *
 * A pause record has two arrays, and LINEPROF_RAW_PAUSED tells readers which one to use. Pausing or resuming first
 * writes the array that is not in use, and then flips the flag. So a kill at any point leaves correct counts. */
#include "core/pause.h"

#include "core/threads.h"
#include "store/storage.h"

static bool is_paused;

bool recording_is_paused(void) {
    return OBSERVE(is_paused);
}

static bool has_record(Unit *unit) {
    if (unit->pause)
        return true;
    struct lineprof_raw_pause *record =
        storage_begin(LINEPROF_RAW_PAUSE, sizeof *record + 2 * sizeof(uint64_t) * unit->counter_count);
    if (!record)
        return false;
    record->unit = unit->number;
    storage_commit(&record->record, sizeof *record);
    unit->pause = record;
    return true;
}

static const struct lineprof_slab *recorded_slab(const Thread *thread, const Unit *unit) {
    const struct lineprof_slab *slab = thread_slab(thread, unit->slot);
    return slab && slab_is_recorded(slab) ? slab : NULL;
}

static bool has_run(const Unit *unit) {
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        if (recorded_slab(thread, unit))
            return true;
    return false;
}

/* A counter's sum over the slabs is what was recorded plus what was left out during pauses. Given one of those two
 * parts as `other`, this computes the remaining one. */
static void take_from_sum(const Unit *unit, uint64_t *result, const uint64_t *other) {
    for (uint32_t i = 0; i < unit->counter_count; i++)
        result[i] = -other[i];
    for (const Thread *thread = threads_first(); thread; thread = thread->next) {
        const struct lineprof_slab *slab = recorded_slab(thread, unit);
        for (uint32_t i = 0; slab && i < unit->counter_count; i++)
            result[i] += __atomic_load_n(&slab->counters[i], __ATOMIC_RELAXED);
    }
}

static void adjust_counts(bool pausing) {
    for (uint32_t slot = 0; slot < units_count(); slot++) {
        Unit *unit = unit_in_slot(slot);
        if (!has_run(unit) || !has_record(unit))
            continue;
        uint64_t *so_far = unit->pause->counters, *left_out = so_far + unit->counter_count;
        if (pausing)
            take_from_sum(unit, so_far, left_out);
        else
            take_from_sum(unit, left_out, so_far);
    }
}

void pause_set(bool pausing) {
    if (pausing == is_paused || !storage_has_file())
        return;
    adjust_counts(pausing);
    PUBLISH(is_paused, pausing);
    storage_set_flag(LINEPROF_RAW_PAUSED, pausing);
}

void pause_restart_in_child(void) {
    for (uint32_t slot = 0; slot < units_count(); slot++)
        unit_in_slot(slot)->pause = NULL;
    storage_set_flag(LINEPROF_RAW_PAUSED, is_paused);
}
