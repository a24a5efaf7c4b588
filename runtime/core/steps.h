/* The known steps between contexts (see contexts.h), in hash tables that can be read without a lock.
 *
 * A step is one word, so that it is written and read at once. That is too small for two contexts and a site. So each
 * *group* of consecutive contexts has a table of its own, for the steps that start there, and a word need not hold
 * the bits that name the group. This also keeps each table small, so that growing one never stops a thread for long. */
#ifndef LINEPROF_RUNTIME_STEPS_H
#define LINEPROF_RUNTIME_STEPS_H

#include "base/system.h"
#include "core/units.h"

#define CONTEXT_BITS 25

/* A word holds the low STEP_KEY_BITS of the step's key, and below them the context that the step leads to. An empty
 * slot is 0. */
#define STEP_KEY_BITS (64 - CONTEXT_BITS)
#define STEP_GROUP_SHIFT (STEP_KEY_BITS - SITE_BITS)
#define STEP_GROUPS (1 << (CONTEXT_BITS - STEP_GROUP_SHIFT))

typedef struct {
    /* 0, or both a table's address and its size, so that one load gives a matching pair. The low bits say how far to
     * shift a hash to get an index. */
    uintptr_t table;
    size_t step_count;
} StepGroup;

extern HIDDEN StepGroup step_groups[STEP_GROUPS];
#define TABLE_SHIFT_MASK ((uintptr_t)63)

ALWAYS_INLINE uint64_t step_key(uint32_t context, uint32_t site) {
    return (uint64_t)context << SITE_BITS | site;
}

ALWAYS_INLINE uint64_t key_within_group(uint32_t context, uint32_t site) {
    return step_key(context % (1U << STEP_GROUP_SHIFT), site);
}

ALWAYS_INLINE uint64_t *steps_in(uintptr_t table) {
    return (uint64_t *)(table & ~TABLE_SHIFT_MASK);
}

/* Where the search for a key starts. It never wraps around, because the table has spare words at its end. */
ALWAYS_INLINE uint64_t *first_step_for(uintptr_t table, uint64_t key) {
    return &steps_in(table)[key * UINT64_C(0x9e3779b97f4a7c15) >> (table & TABLE_SHIFT_MASK)];
}

/* Takes a step from `*context`. False if that step is not known. */
ALWAYS_INLINE bool known_step(uint32_t *context, uint32_t site) {
    uintptr_t table = OBSERVE(step_groups[*context >> STEP_GROUP_SHIFT].table);
    if (UNLIKELY(!table))
        return false;
    uint64_t key = key_within_group(*context, site);
    for (const uint64_t *next = first_step_for(table, key);; next++) {
        uint64_t step = __atomic_load_n(next, __ATOMIC_RELAXED);
        if (UNLIKELY(!step))
            return false;
        if (LIKELY(step >> CONTEXT_BITS == key)) {
            *context = (uint32_t)step % (1U << CONTEXT_BITS);
            return true;
        }
    }
}

/* Adds a step that is not known yet, through a site other than 0. False if memory ran out. Hold the tables' lock. */
bool steps_add(uint32_t from, uint32_t site, uint32_t to);

void steps_restart_in_child(void);

#endif
