/* Live bytes, of one line or of the whole heap, and when their timelines get a point. */
#include "heap/levels.h"

#include "base/lock.h"
#include "base/map.h"
#include "base/memory.h"
#include "core/units.h"
#include "store/process.h"

#include <string.h>

/* A line gets a timeline once it holds this many bytes. The threshold doubles after every 64 timelines, so that
 * their number stays bounded. */
#define FIRST_TIMELINE_BYTES 1024
#define TIMELINES_PER_DOUBLING 64

/* A timeline gets a new point in three cases:
 *
 * - A thread sees the level 1/32 higher than when it last caused a point by growth.
 * - The common part has moved, since the last point, by more than 1/256 of the level.
 * - A sample is taken, and the process has run 1/128 longer than at the last such round of points. */
#define GROWTH_DIVISOR 32
#define MOVE_DIVISOR 256
#define ELAPSED_DIVISOR 128

#define QUIET_NS_PER_SHARE 1000 /* the least gap between points, which must read every share */

static struct {
    Map by_line;
    Level *heap, *with_timeline;
    uint32_t timeline_count;
    uint64_t next_round_ns;
} levels;

Level *level_of_heap(void) {
    if (!levels.heap)
        levels.heap = memory_take(sizeof *levels.heap);
    return levels.heap;
}

Level *level_of_site(uint32_t site) {
    uint64_t line = site_line(site);
    Level *level = map_get(&levels.by_line, line);
    if (level || !(level = memory_take(sizeof *level)))
        return level;
    level->site = site;
    return map_put(&levels.by_line, line, level) ? level : NULL;
}

void level_add_share(Level *level, Share *share) {
    *share = (Share){.level = level,
                     .limit = FIRST_TIMELINE_BYTES - 1,
                     .next_note = FIRST_TIMELINE_BYTES,
                     .next_of_level = level->shares};
    PUBLISH(level->shares, share);
    level->share_count++;
}

static uint64_t live_bytes(const Level *level) {
    int64_t bytes = OBSERVE(level->common);
    for (const Share *share = OBSERVE(level->shares); share; share = share->next_of_level)
        bytes += OBSERVE(share->bytes);
    return bytes > 0 ? (uint64_t)bytes : 0;
}

static void note(Level *level) {
    if (__atomic_exchange_n(&level->is_being_noted, true, __ATOMIC_ACQUIRE))
        return;
    uint64_t now = process_elapsed_ns();
    struct lineprof_raw_point last = timeline_last(&level->timeline);
    if (last.time_ns == 0 || now > last.time_ns + (uint64_t)QUIET_NS_PER_SHARE * (level->share_count - 1)) {
        level->noted_common = OBSERVE(level->common);
        timeline_add(&level->timeline, (struct lineprof_raw_point){now, live_bytes(level)});
    }
    PUBLISH(level->is_being_noted, false);
}

void levels_note_all(void) {
    uint64_t now = process_elapsed_ns();
    if (now < levels.next_round_ns)
        return;
    levels.next_round_ns = now + now / ELAPSED_DIVISOR;
    for (Level *level = levels.with_timeline; level; level = level->next_with_timeline)
        note(level);
}

static bool earns_timeline(Level *level, int64_t seen) {
    if (OBSERVE(level->timeline.record))
        return true;
    bool is_large = seen >> (OBSERVE(levels.timeline_count) / TIMELINES_PER_DOUBLING) >= FIRST_TIMELINE_BYTES;
    if (level != levels.heap && !(level->site && is_large))
        return false;
    SignalMask mask = lock_tables();
    if (!level->timeline.record && timeline_start(&level->timeline, level->site)) {
        level->next_with_timeline = levels.with_timeline;
        levels.with_timeline = level;
        PUBLISH(levels.timeline_count, levels.timeline_count + 1);
    }
    unlock_tables(mask);
    return level->timeline.record != NULL;
}

/* Moves bytes between a share and the common part. They are taken from the one before they are added to the other,
 * so that no other thread ever sees too high a sum. */
static void set_share(Share *share, int64_t bytes) {
    int64_t excess = share->bytes - bytes;
    if (excess > 0)
        share->bytes -= excess;
    __atomic_fetch_add(&share->level->common, excess, __ATOMIC_SEQ_CST);
    if (excess < 0)
        share->bytes -= excess;
}

void share_update(Share *share) {
    Level *level = share->level;
    bool is_out_of_bounds = share->bytes < 0 || share->bytes > SHARE_LIMIT;
    if (is_out_of_bounds)
        set_share(share, SHARE_LIMIT / 2);
    int64_t common = OBSERVE(level->common), seen = common + share->bytes;
    bool has_grown = seen >= share->next_note;
    if (has_grown)
        share->next_note = seen + seen / GROWTH_DIVISOR;
    share->limit = share->next_note - common <= SHARE_LIMIT ? share->next_note - common - 1 : SHARE_LIMIT;
    bool has_moved = is_out_of_bounds && __builtin_llabs(common - OBSERVE(level->noted_common)) > seen / MOVE_DIVISOR;
    if ((has_grown || has_moved) && earns_timeline(level, seen))
        note(level);
}

void share_hand_in(Share *share) {
    if (share->bytes)
        set_share(share, 0);
}

void levels_restart_in_child(void) {
    memset(&levels, 0, sizeof levels);
}
