/* Gives each calling path a number, its *context*. The contexts of the process form one tree.
 *
 * A *step* leads from a context, through a site, to the context that is one call deeper. The context of a stack is
 * found by taking one step for each of its entries. Known steps are in a table that can be read without a lock. A
 * thread also remembers the context at each entry of its shadow stack, so it only steps through the entries that
 * have changed. */
#ifndef LINEPROF_RUNTIME_CONTEXTS_H
#define LINEPROF_RUNTIME_CONTEXTS_H

#include "base/system.h"
#include "core/units.h"

#define CONTEXT_BITS 20
#define NO_CONTEXT ((UINT32_C(1) << CONTEXT_BITS) - 1) /* above every context */

/* The hash table of steps, with open addressing. A step is one word: the context that it leads to is in the high
 * bits, and its key (the site and the context that it starts from) is in the low bits. An empty slot is 0.
 *
 * This variable holds both the table's address and its size, so that one load gives a matching pair. Its low bits
 * say how far to shift a hash to get an index. */
extern HIDDEN uintptr_t context_steps;
#define TABLE_SHIFT_MASK ((uintptr_t)63)

#define STEP_KEY_BITS (SITE_BITS + CONTEXT_BITS)
_Static_assert(STEP_KEY_BITS + CONTEXT_BITS == 64, "shifting a step left by CONTEXT_BITS leaves just its key");

/* Each look-up in that table needs the result of the one before, so the processor cannot overlap them. A thread
 * therefore has a small cache of recent steps, indexed by a *trail*: a hash of the last few sites, which is known
 * without any look-up. */
#define TRAIL_BITS 10
#define TRAIL_SHIFT 3

typedef struct {
    uint32_t context, trail;
} Path;

typedef struct {
    uint64_t recent_steps[1 << TRAIL_BITS];
    Path at_depth[LINEPROF_MAX_DEPTH + 1]; /* for the entries of the stack that are marked LINEPROF_WORD_SEEN */
} ContextMemo;

ALWAYS_INLINE uint64_t step_key(uint32_t context, uint32_t site) {
    return (uint64_t)site << CONTEXT_BITS | context;
}

ALWAYS_INLINE uint64_t *steps_in(uintptr_t table) {
    return (uint64_t *)(table & ~TABLE_SHIFT_MASK);
}

/* Where the search for a key starts. It never wraps around, because the table has spare words at its end. */
ALWAYS_INLINE uint64_t *first_step_for(uintptr_t table, uint64_t key) {
    return &steps_in(table)[key * UINT64_C(0x9e3779b97f4a7c15) >> (table & TABLE_SHIFT_MASK)];
}

/* Takes a step from `*context`. False if the table does not have that step yet. */
ALWAYS_INLINE bool known_step(uintptr_t table, uint32_t *context, uint32_t site) {
    uint64_t key = step_key(*context, site);
    for (const uint64_t *next = first_step_for(table, key);; next++) {
        uint64_t step = __atomic_load_n(next, __ATOMIC_RELAXED);
        if (LIKELY((step ^ key) << CONTEXT_BITS == 0)) {
            *context = (uint32_t)(step >> STEP_KEY_BITS);
            return true;
        }
        if (!step)
            return false;
    }
}

typedef bool (*StepFunction)(uintptr_t table, uint32_t *context, uint32_t site);

ALWAYS_INLINE bool extend_path(ContextMemo *memo, Path *path, uint32_t site, StepFunction step) {
    path->trail = ((path->trail << TRAIL_SHIFT) & ((1U << TRAIL_BITS) - 1)) ^ (site * 0x9e3779b1U >> (32 - TRAIL_BITS));
    uint64_t key = step_key(path->context, site), *recent = &memo->recent_steps[path->trail];
    if (LIKELY((*recent ^ key) << CONTEXT_BITS == 0)) {
        path->context = (uint32_t)(*recent >> STEP_KEY_BITS);
        return true;
    }
    if (!step(OBSERVE(context_steps), &path->context, site))
        return false;
    *recent = (uint64_t)path->context << STEP_KEY_BITS | key;
    return true;
}

/* Finds the path of the calling thread's stack, which has 1 to LINEPROF_MAX_DEPTH entries. False if a `step` fails. */
ALWAYS_INLINE bool follow_stack(struct lineprof_stack *stack, uint64_t top, ContextMemo *memo, Path *path,
                                StepFunction step) {
    size_t depth = lineprof_word_depth(top), known = depth - 1;
    while (!(stack->outer[known] & LINEPROF_WORD_SEEN) && known > 0)
        known--;
    *path = memo->at_depth[known];
    while (++known < depth) {
        uint64_t word = stack->outer[known];
        if (UNLIKELY(!extend_path(memo, path, lineprof_word_site(word), step)))
            return false;
        memo->at_depth[known] = *path;
        PUBLISH(stack->outer[known], word | LINEPROF_WORD_SEEN);
    }
    return extend_path(memo, path, lineprof_word_site(top), step);
}

/* The quick way to the calling thread's path. False if a step is new, or the stack is empty or at its depth limit. */
ALWAYS_INLINE bool known_path(struct lineprof_stack *stack, ContextMemo *memo, Path *path) {
    uint64_t top = stack->current;
    return LIKELY(lineprof_word_depth(top) - 1 < LINEPROF_MAX_DEPTH - 1) &&
           follow_stack(stack, top, memo, path, known_step);
}

/* The calling thread's context, or NO_CONTEXT if there is no room for it. Takes the tables' lock if need be. */
uint32_t current_context(struct lineprof_stack *stack, ContextMemo *memo);

/* One step, which is added if it is new. NO_CONTEXT if there is no room. Hold the tables' lock. */
uint32_t context_step(uint32_t context, uint32_t site);

/* A context's innermost site; 0 for the empty one. Hold the tables' lock. */
uint32_t context_site(uint32_t context);

void contexts_restart_in_child(void);

#endif
