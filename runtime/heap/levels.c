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
 * - The common part has moved, since the last point, by more than 1/256 of the level. While a share churns, most of
 *   its moves only lead back to where the common part was just before, and those do not count.
 * - A sample is taken, and the process has run 1/128 longer than at the last such round of points. */
#define GROWTH_DIVISOR 32
#define MOVE_DIVISOR 256
#define ELAPSED_DIVISOR 128

#define QUIET_NS_PER_SHARE 1000 /* the least gap between points, which must read every share */

/* A share churns if a series took less than CHURN_NS, and had at least CHURN_RETURNS returns. At any slower rate the
 * moves cost the program little. */
#define SERIES_MOVES 32
#define CHURN_NS 500000
#define CHURN_RETURNS 8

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
                     .next_of_level = level->shares,
                     .room = FIRST_ROOM};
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
 * so that no other thread ever sees too high a sum. Returns the new common part. */
static int64_t set_share(Share *share, int64_t bytes) {
    int64_t excess = share->bytes - bytes;
    if (excess > 0)
        share->bytes -= excess;
    int64_t common = __atomic_add_fetch(&share->level->common, excess, __ATOMIC_SEQ_CST);
    if (excess < 0)
        share->bytes -= excess;
    return common;
}

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* Where to put a share that has passed one of its bounds. The first two moves in a direction go just to that
 * bound, so that a cycle which fits in the room, such as two blocks that are allocated and then freed, comes to lie
 * within it. Later moves in that direction go further, up to the middle, so that steady growth needs few of them. */
static int64_t choose_bytes(Share *share) {
    bool is_high = share->bytes > 0;
    if (is_high != (share->drift > 0)) {
        share->drift = 0;
        share->drift_moves = 0;
    }
    int64_t margin = ++share->drift_moves > 2 ? lesser(2 * __builtin_llabs(share->drift), share->room / 2) : 0;
    int64_t bytes = is_high ? share->room - margin : margin;
    share->drift += share->bytes - bytes;
    return bytes;
}

static void end_series(Share *share, uint64_t largest_block) {
    Series *series = &share->series;
    uint64_t now = process_elapsed_ns();
    share->is_churning = series->returns >= CHURN_RETURNS && now - series->start_ns < CHURN_NS;
    if (share->is_churning && share->room < 2 * (int64_t)largest_block)
        share->room = 2 * lesser(share->room, (int64_t)largest_block);
    *series = (Series){.start_ns = now, .previous_range = series->range};
}

/* Counts a move that has left the common part at `common`. True if the move is only a part of the share's churning. */
static bool follow_move(Share *share, int64_t common, uint64_t largest_block) {
    Series *series = &share->series;
    bool is_return = common >= series->previous_range.low && common <= series->previous_range.high;
    series->returns += is_return;
    if (series->moves == 0 || common < series->range.low)
        series->range.low = common;
    if (series->moves == 0 || common > series->range.high)
        series->range.high = common;
    if (++series->moves < SERIES_MOVES)
        return share->is_churning && is_return;
    end_series(share, largest_block);
    return false;
}

void share_update(Share *share, uint64_t largest_block) {
    Level *level = share->level;
    bool is_out_of_bounds = share_is_low(share) || share->bytes > share->room;
    if (!is_out_of_bounds && !share_is_high(share))
        return;
    int64_t common = is_out_of_bounds ? set_share(share, choose_bytes(share)) : OBSERVE(level->common);
    bool move_counts = is_out_of_bounds && !follow_move(share, common, largest_block);
    int64_t seen = common + share->bytes;
    bool has_grown = seen >= share->next_note;
    if (has_grown)
        share->next_note = seen + seen / GROWTH_DIVISOR;
    share->limit = lesser(share->next_note - common - 1, share->room);
    bool has_moved = move_counts && __builtin_llabs(common - OBSERVE(level->noted_common)) > seen / MOVE_DIVISOR;
    if ((has_grown || has_moved) && earns_timeline(level, seen))
        note(level);
}

void share_hand_in(Share *share) {
    if (share->bytes)
        set_share(share, 0);
    share->room = FIRST_ROOM;
    share->limit = lesser(share->limit, FIRST_ROOM);
    share->is_churning = false;
}

void levels_restart_in_child(void) {
    memset(&levels, 0, sizeof levels);
}
