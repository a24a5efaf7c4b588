// Drives the runtime's levels directly, with a clock of its own, so that it is certain when a share churns.
// RUN: %clang -O2 -D_GNU_SOURCE -I %root/runtime %s %root/runtime/heap/levels.c -o app && ./app
#include "../Inputs/testing.h"

#include "base/lock.h"
#include "base/map.h"
#include "base/memory.h"
#include "heap/levels.h"
#include "store/process.h"

#include <string.h>

enum { FAST_NS = 50,
       SLOW_NS = 1000000,
       THREADS = 3 };

typedef struct {
    Share share;
    uint64_t largest_block;
} Worker;

static uint64_t now_ns, step_ns, common_writes, points;
static struct lineprof_raw_point last_point;
static Level *level;
static Worker workers[THREADS];

// What levels.c needs from the rest of the runtime. The heap's level uses no map and no site.
uint64_t process_elapsed_ns(void) {
    return now_ns;
}
SignalMask lock_tables(void) {
    return 0;
}
void unlock_tables(SignalMask mask) {}
void *memory_take(size_t size) {
    return memset(aligned_alloc(64, size), 0, size);
}
void *map_get(const Map *map, uint64_t key) {
    abort();
}
bool map_put(Map *map, uint64_t key, void *value) {
    abort();
}
uint64_t site_line(uint32_t site) {
    abort();
}
struct lineprof_raw_point timeline_last(const Timeline *timeline) {
    return last_point;
}

bool timeline_start(Timeline *timeline, uint32_t site) {
    static struct lineprof_raw_timeline record;
    timeline->record = &record;
    return true;
}

void timeline_add(Timeline *timeline, struct lineprof_raw_point point) {
    last_point = point;
    points++;
}

static void start(uint64_t ns_per_call) {
    free(level);
    levels_restart_in_child();
    level = level_of_heap();
    for (int i = 0; i < THREADS; i++) {
        workers[i].largest_block = 0;
        level_add_share(level, &workers[i].share);
    }
    step_ns = ns_per_call;
}

static void update(Worker *worker) {
    int64_t before = level->common;
    share_update(&worker->share, worker->largest_block);
    common_writes += level->common != before;
}

// Returns the level as the worker sees it.
static int64_t allocate(Worker *worker, uint64_t size) {
    now_ns += step_ns;
    worker->largest_block = size > worker->largest_block ? size : worker->largest_block;
    int64_t seen = share_add(&worker->share, size);
    if (share_is_high(&worker->share))
        update(worker);
    return seen;
}

static void release(Worker *worker, uint64_t size) {
    now_ns += step_ns;
    if (share_subtract(&worker->share, size))
        update(worker);
}

// Allocates `count` blocks and frees them, 2,000 times. `common_writes` and `points` then cover the later half.
static void cycle(int count, uint64_t size) {
    for (int round = 0; round < 2000; round++) {
        if (round == 1000)
            common_writes = points = 0;
        for (int i = 0; i < count; i++)
            allocate(&workers[0], size);
        for (int i = 0; i < count; i++)
            release(&workers[0], size);
    }
}

static void churn_writes_nothing_shared(void) {
    for (uint64_t size = 5000; size < 5000000000; size = size * 3 + 1) {
        for (int count = 1; count <= 2; count++) {
            start(FAST_NS);
            allocate(&workers[0], 4321);
            cycle(count, size);
            REQUIRE(common_writes == 0 && points == 0);
        }
    }
}

static void longer_cycles_add_few_points(void) {
    start(FAST_NS);
    cycle(3, 100000);
    REQUIRE(common_writes == 2000 && points < 100);
    allocate(&workers[0], 50000000);
    now_ns += SLOW_NS;
    allocate(&workers[0], 50000000);
    REQUIRE(last_point.bytes == 100000000);
}

static void slow_cycles_stay_exact(void) {
    start(SLOW_NS);
    cycle(1, 1000000);
    REQUIRE(workers[0].share.room == FIRST_ROOM && points == 2000 && last_point.bytes == 0);
}

static void growth_is_not_churn(void) {
    start(FAST_NS);
    for (int i = 0; i < 2000; i++)
        allocate(&workers[0], 1000000);
    REQUIRE(workers[0].share.room == FIRST_ROOM);
}

static void next_thread_starts_afresh(void) {
    start(FAST_NS);
    cycle(1, 1000000);
    share_hand_in(&workers[0].share);
    workers[0].largest_block = 0;
    for (int i = 0; i < 1000; i++) {
        allocate(&workers[0], 1000);
        REQUIRE(workers[0].share.bytes <= FIRST_ROOM);
    }
}

// Worker 0 has only small blocks, and any worker frees any block.
static void bounds_hold_at_random(void) {
    static const int sizes[THREADS] = {4000, 100000, 3000000};
    uint64_t blocks[8] = {0};
    int64_t live = 0;
    start(FAST_NS);
    for (int i = 0; i < 1000000; i++) {
        uint64_t *block = &blocks[rand() % 8];
        int self = rand() % THREADS;
        if (*block) {
            release(&workers[self], *block);
            live -= (int64_t)*block;
            *block = 0;
            continue;
        }
        *block = 1 + rand() % sizes[self];
        live += (int64_t)*block;
        int64_t seen = allocate(&workers[self], *block), allowed = 0;
        for (int other = 0; other < THREADS; other++) {
            int64_t twice = 2 * (int64_t)workers[other].largest_block;
            allowed += other == self ? 0 : (twice > 65536 ? twice : 65536);
        }
        REQUIRE(seen <= live && seen >= live - allowed);
    }
    REQUIRE(workers[0].share.room == FIRST_ROOM && workers[2].share.room > 1000000);
}

int main(void) {
    churn_writes_nothing_shared();
    longer_cycles_add_few_points();
    slow_cycles_stay_exact();
    growth_is_not_churn();
    next_thread_starts_afresh();
    bounds_hold_at_random();
}
