/* Spaces out readings and saves, so that watching stays cheap however large the program. */
#include "watch/pace.h"

#include "base/number.h"

#include <time.h>

enum {
    LONGEST_JITTER_NS = 10000000,
    SAVE_INTERVAL_NS = 200000000,
    READING_COST_FACTOR = 10, /* readings take at most a tenth of a core */
    SAVE_COST_FACTOR = 400,
    LONGEST_SAVE_INTERVALS = 25
};

/* A linear congruential generator, with Knuth's constants. */
static uint64_t random_below(Pace *pace, uint64_t limit) {
    pace->random = pace->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (pace->random >> 32) % limit;
}

/* A reading falls at a random point of its interval. At fixed points, it would always find a
 * program that has a period of its own in the same phase. */
void pace_after_reading(Pace *pace, uint64_t now_ns, uint64_t cost_ns) {
    uint64_t step_ns = max_u64(pace->interval_ns, cost_ns * READING_COST_FACTOR);
    pace->slot_ns = max_u64(pace->slot_ns + step_ns, now_ns);
    if (pace->next_reading_ns == 0)
        pace->slot_ns = now_ns + step_ns - min_u64(step_ns, LONGEST_JITTER_NS);
    pace->next_reading_ns = pace->slot_ns + random_below(pace, min_u64(step_ns, LONGEST_JITTER_NS));
}

void pace_after_save(Pace *pace, uint64_t now_ns, uint64_t cost_ns) {
    uint64_t delay_ns = max_u64(SAVE_INTERVAL_NS, cost_ns * SAVE_COST_FACTOR);
    pace->next_save_ns = now_ns + min_u64(delay_ns, (uint64_t)SAVE_INTERVAL_NS * LONGEST_SAVE_INTERVALS);
}

uint64_t pace_cpu_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}
