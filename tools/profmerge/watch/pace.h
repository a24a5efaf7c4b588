/* When the watcher next reads, and when it next saves. Times are nanoseconds on any steady clock. */
#ifndef PROFMERGE_WATCH_PACE_H
#define PROFMERGE_WATCH_PACE_H

#include <stdint.h>

/* Set the interval, and zero the rest. */
typedef struct {
    uint64_t next_reading_ns, next_save_ns; /* 0 until they are first planned */

    uint64_t interval_ns; /* 0 for the default */
    uint64_t start_ns;
    uint64_t slot_ns;         /* the start of the interval in which the next reading falls */
    uint64_t cpu_ns, cost_ns; /* CPU time at the last reading, and its running mean between two */
    uint64_t random;
} Pace;

void pace_after_reading(Pace *pace, uint64_t now_ns);
/* `cost_ns` is the CPU time that the save took. */
void pace_after_save(Pace *pace, uint64_t now_ns, uint64_t cost_ns);

#endif
