/* Spaces out readings and saves, so that watching stays cheap however large the program. */
#include "watch/pace.h"

#include "base/clock.h"
#include "base/number.h"

#include <stdbool.h>

#define DEFAULT_INTERVAL (10 * MILLISECOND_NS)
#define LONGEST_JITTER (10 * MILLISECOND_NS)
#define SHORTEST_SAVE_INTERVAL (100 * MILLISECOND_NS)
#define LONGEST_SAVE_INTERVAL (5000 * MILLISECOND_NS)

/* A factor of N allows 1/N of one core: 66 is 1.5%, 10 is 10% and 1000 is 0.1%. */
enum { USUAL_COST_FACTOR = 66, HIGHEST_COST_FACTOR = 10, SAVE_COST_FACTOR = 1000 };

enum { COST_MEMORY = 16 }; /* the running mean of the cost covers about this many readings */

/* A linear congruential generator, with Knuth's constants. */
static uint64_t random_below(Pace *pace, uint64_t limit) {
    pace->random = pace->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (pace->random >> 32) % limit;
}

/* If readings would cost more than 1.5% of a core, the default interval is lengthened, to twice itself at most. Any
 * interval, also one that the user chose, is lengthened as far as is needed to stay under 10%. */
static uint64_t interval_of(const Pace *pace) {
    uint64_t interval_ns = pace->interval_ns;
    if (interval_ns == 0)
        interval_ns = min_u64(max_u64(pace->cost_ns * USUAL_COST_FACTOR, DEFAULT_INTERVAL), 2 * DEFAULT_INTERVAL);
    return max_u64(interval_ns, pace->cost_ns * HIGHEST_COST_FACTOR);
}

/* A reading falls at a random point of its interval. If readings came at fixed times, a program that repeats with
 * the same period would always be seen doing the same thing. */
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
