/* Makes the runtime's mappings, and keeps a list of them so that mlockall can pass them over.
 *
 * They are large and mostly untouched. If they were locked they would become resident, and would use up the
 * program's RLIMIT_MEMLOCK. Hold the mappings' lock for every function here. A `long` result is -errno on failure. */
#ifndef LINEPROF_RUNTIME_MAPPINGS_H
#define LINEPROF_RUNTIME_MAPPINGS_H

#include "base/system.h"

typedef struct {
    uintptr_t start, end;
} Range;

/* Like mmap at any address, for reading and writing, except that the result is put on the list and MCL_FUTURE does
 * not lock it. */
long mappings_add(size_t size, int flags, long fd, uint64_t offset);

/* Unmaps the range if it is one whole mapping of the list, and says whether it was. */
bool mappings_remove(Range range);

/* The lowest range that ends above `address`, among those of the list and the runtime's own code and variables. If
 * there is none, the result starts at UINTPTR_MAX. */
Range mappings_next(uintptr_t address);

/* Unlocks all of those ranges. */
void mappings_unlock(void);

/* Whether MCL_FUTURE is in force. */
bool mappings_are_born_locked(void);

#endif
