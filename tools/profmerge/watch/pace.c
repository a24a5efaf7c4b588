/* Spaces out readings and saves, so that watching stays cheap however large the program. */
#include "watch/pace.h"

#include "base/clock.h"
#include "base/number.h"

#include <stdbool.h>

#define DEFAULT_INTERVAL (10 * MILLISECOND_NS)
#define LONGEST_JITTER (10 * MILLISECOND_NS)
#define SHORTEST_SAVE_INTERVAL (100 * MILLISECOND_NS)
#define LONGEST_SAVE_INTERVAL (5000 * MILLISECOND_NS)

/* Each is the inverse of a share of one core. */
enum { USUAL_COST_FACTOR = 66, HIGHEST_COST_FACTOR = 10, SAVE_COST_FACTOR = 1000 };

enum { COST_MEMORY = 16 }; /* readings */

/* A linear congruential generator, with Knuth's constants. */
static uint64_t random_below(Pace *pace, uint64_t limit) {
    pace->random = pace->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (pace->random >> 32) % limit;
}

/* The default interval gives way, up to twice its length, to keep the cost at 1.5% of a core. Any
 * interval gives way at 10%. */
static uint64_t interval_of(const Pace *pace) {
    uint64_t interval_ns = pace->interval_ns;
    if (interval_ns == 0)
        interval_ns = min_u64(max_u64(pace->cost_ns * USUAL_COST_FACTOR, DEFAULT_INTERVAL), 2 * DEFAULT_INTERVAL);
    return max_u64(interval_ns, pace->cost_ns * HIGHEST_COST_FACTOR);
}

/* A reading falls at a random point of its interval. At fixed points, it would always find a
 * program that has a period of its own in the same phase. */
void pace_after_reading(Pace *pace, uint64_t now_ns) {
    uint64_t cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    bool first = pace->next_reading_ns == 0;
    if (!first)
        pace->cost_ns = (pace->cost_ns * (COST_MEMORY - 1) + (cpu_ns - pace->cpu_ns)) / COST_MEMORY;
    pace->cpu_ns = cpu_ns;
    uint64_t interval_ns = interval_of(pace), jitter_ns = min_u64(interval_ns, LONGEST_JITTER);
    if (first)
        pace->start_ns = now_ns;
    pace->slot_ns = first ? now_ns + interval_ns - jitter_ns : max_u64(pace->slot_ns + interval_ns, now_ns);
    pace->next_reading_ns = pace->slot_ns + random_below(pace, jitter_ns);
}

/* Early on, saves come often enough that the file is never far behind a short run. */
void pace_after_save(Pace *pace, uint64_t now_ns, uint64_t cost_ns) {
    uint64_t delay_ns = min_u64(cost_ns * SAVE_COST_FACTOR, (now_ns - pace->start_ns) / 4);
    pace->next_save_ns = now_ns + min_u64(max_u64(delay_ns, SHORTEST_SAVE_INTERVAL), LONGEST_SAVE_INTERVAL);
}
