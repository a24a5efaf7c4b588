/* Gives each calling path a number, its *context*, in one tree for the process.
 *
 * A step from a context through a site is looked up in a table that needs no lock to read. A thread
 * also remembers the context of each entry of its shadow stack, so it steps only through new ones. */
#ifndef LINEPROF_RUNTIME_CONTEXTS_H
#define LINEPROF_RUNTIME_CONTEXTS_H

#include "base/system.h"
#include "units.h"

#define CONTEXT_BITS 20
#define NO_CONTEXT ((UINT32_C(1) << CONTEXT_BITS) - 1) /* above every context */

/* Open addressing. A step is its key, then the context that it leads to, in one word; 0 is a gap. */
typedef struct {
    uint64_t mask;
    uint64_t steps[];
} StepTable;

extern HIDDEN const StepTable *context_steps;

/* The context that ends at each entry of a thread's stack, for the entries marked LINEPROF_WORD_SEEN. */
typedef struct {
    uint32_t at_depth[LINEPROF_MAX_DEPTH + 1];
} ContextMemo;

ALWAYS_INLINE uint32_t word_site(uint64_t word) {
    return lineprof_word_site(word) & ((UINT32_C(1) << SITE_BITS) - 1);
}

ALWAYS_INLINE uint64_t step_key(uint32_t context, uint32_t site) {
    return (uint64_t)context << SITE_BITS | site;
}

ALWAYS_INLINE uint64_t step_hash(uint64_t key) {
    return key * UINT64_C(0x9e3779b97f4a7c15) >> 44;
}

/* NO_CONTEXT if the step has not been taken before. */
ALWAYS_INLINE uint32_t known_step(uint32_t context, uint32_t site) {
    const StepTable *table = OBSERVE(context_steps);
    uint64_t key = step_key(context, site);
    for (uint64_t i = step_hash(key);; i++) {
        uint64_t step = __atomic_load_n(&table->steps[i & table->mask], __ATOMIC_RELAXED);
        if (LIKELY(step >> CONTEXT_BITS == key))
            return (uint32_t)step & NO_CONTEXT;
        if (!step)
            return NO_CONTEXT;
    }
}

/* Follows a thread's own stack, of 1 to LINEPROF_MAX_DEPTH entries, for as long as `step` finds a way. */
ALWAYS_INLINE uint32_t follow_stack(struct lineprof_stack *stack, uint64_t top, ContextMemo *memo,
                                    uint32_t (*step)(uint32_t context, uint32_t site)) {
    size_t depth = lineprof_word_depth(top), known = depth - 1;
    while (known > 0 && !(stack->outer[known] & LINEPROF_WORD_SEEN))
        known--;
    uint32_t context = memo->at_depth[known];
    while (++known < depth) {
        uint64_t word = stack->outer[known];
        context = step(context, word_site(word));
        if (UNLIKELY(context == NO_CONTEXT))
            return NO_CONTEXT;
        memo->at_depth[known] = context;
        PUBLISH(stack->outer[known], word | LINEPROF_WORD_SEEN);
    }
    return step(context, word_site(top));
}

/* The calling thread's context in the usual case, else NO_CONTEXT. */
ALWAYS_INLINE uint32_t known_context(struct lineprof_stack *stack, ContextMemo *memo) {
    uint64_t top = stack->current;
    if (UNLIKELY(lineprof_word_depth(top) - 1 >= LINEPROF_MAX_DEPTH - 1))
        return NO_CONTEXT;
    return follow_stack(stack, top, memo, known_step);
}

/* The calling thread's context, or NO_CONTEXT if there is no room for it. Takes the tables' lock if need be. */
uint32_t current_context(struct lineprof_stack *stack, ContextMemo *memo);

/* One step, which is added if it is new. NO_CONTEXT if there is no room. Hold the tables' lock. */
uint32_t context_step(uint32_t context, uint32_t site);

/* A context's innermost site; 0 for the empty one. Hold the tables' lock. */
uint32_t context_site(uint32_t context);

void contexts_restart_in_child(void);

#endif
