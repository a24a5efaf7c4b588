/* Gives each calling path a number.
 *
 * Recursion would make endlessly many paths. So a path that repeats a site shares the context of any
 * earlier one with the same set of sites and the same innermost site. Every line then has the figures
 * of exactly the stacks that it was on, and every step of a stored path has really been taken. */
#include "contexts.h"

#include "base/lock.h"
#include "base/map.h"
#include "base/memory.h"
#include "storage.h"

#include <string.h>
#include <sys/mman.h>

/* Past either limit, a new path is cut down to its innermost site. */
#define MAX_PATHS (UINT32_C(1) << 18)
#define MAX_STEPS (UINT32_C(1) << 19)
#define FIRST_STEP_CAPACITY 256
#define LARGEST_STEP_CAPACITY (UINT64_C(1) << 22)

typedef struct {
    uint32_t number, parent, site;
    bool is_recursive; /* some path that it stands for repeats a site */
    uint64_t site_set; /* the sum of a hash of each distinct site */
} Context;

static const struct {
    uint64_t mask, gap;
} no_steps;

const StepTable *context_steps = (const StepTable *)&no_steps;

static struct {
    SparseArray *contexts;
    uint32_t context_count, step_count;
    Map by_sites; /* of contexts from which recursion has been entered or followed */
    TableWriter writer;
} tree;

static const Context *context_numbered(uint32_t number) {
    static const Context root;
    return number ? sparse_find(tree.contexts, number, sizeof(Context)) : &root;
}

uint32_t context_site(uint32_t context) {
    return context_numbered(context)->site;
}

static size_t table_bytes(uint64_t capacity) {
    return sizeof(StepTable) + capacity * sizeof(uint64_t);
}

static void insert_step(StepTable *table, uint64_t step) {
    uint64_t i = step_hash(step >> CONTEXT_BITS);
    while (table->steps[i & table->mask])
        i++;
    PUBLISH(table->steps[i & table->mask], step);
}

static bool grow_steps(void) {
    const StepTable *old = context_steps;
    uint64_t capacity = old->mask ? (old->mask + 1) * 2 : FIRST_STEP_CAPACITY;
    StepTable *table = capacity <= LARGEST_STEP_CAPACITY ? memory_map(table_bytes(capacity)) : NULL;
    if (!table)
        return false;
    table->mask = capacity - 1;
    for (uint64_t i = 0; i <= old->mask; i++)
        if (old->steps[i])
            insert_step(table, old->steps[i]);
    PUBLISH(context_steps, table);
    /* A thread may still be reading the old table. It stays mapped, and reads as empty. */
    if (old->mask)
        SYS(SYS_madvise, old, table_bytes(old->mask + 1), MADV_DONTNEED);
    return true;
}

static bool has_room_for_step(void) {
    return tree.step_count < context_steps->mask / 2 || grow_steps();
}

static uint32_t add_context(Context context) {
    if (!tree.contexts && !(tree.contexts = memory_take(sizeof *tree.contexts)))
        return NO_CONTEXT;
    context.number = tree.context_count + 1;
    Context *slot = context.number < NO_CONTEXT ? sparse_make(tree.contexts, context.number, sizeof *slot) : NULL;
    struct lineprof_raw_context entry = {context.parent, context.site};
    if (!slot || !storage_append(&tree.writer, LINEPROF_RAW_CONTEXTS, &entry, sizeof entry))
        return NO_CONTEXT;
    *slot = context;
    PUBLISH(tree.context_count, context.number);
    return context.number;
}

static uint64_t sites_key(const Context *context) {
    return mix_bits(context->site_set) + context->site;
}

static uint32_t find_or_add_context(const Context *parent, uint32_t site) {
    const Context *earlier = parent;
    while (earlier->number && earlier->site != site)
        earlier = context_numbered(earlier->parent);
    bool repeats = earlier->number != 0;
    Context context = {.parent = parent->number,
                       .site = site,
                       .is_recursive = repeats || parent->is_recursive,
                       .site_set = parent->site_set + (repeats ? 0 : mix_bits(site))};
    if (!context.is_recursive)
        return add_context(context);
    if (repeats && earlier->site_set == context.site_set)
        return earlier->number;
    const Context *twin = map_get(&tree.by_sites, sites_key(&context));
    if (twin)
        return twin->number;
    uint32_t number = add_context(context);
    if (number != NO_CONTEXT)
        map_put(&tree.by_sites, sites_key(&context), sparse_find(tree.contexts, number, sizeof(Context)));
    return number;
}

static bool is_full(void) {
    return OBSERVE(tree.context_count) >= MAX_PATHS || OBSERVE(tree.step_count) >= MAX_STEPS;
}

uint32_t context_step(uint32_t context, uint32_t site) {
    uint32_t next = known_step(context, site);
    if (next != NO_CONTEXT)
        return next;
    bool is_recorded = unit_of_site(site) != NULL; /* else it is like library code */
    if (is_full() && context != 0) {
        if (!is_recorded)
            return context;
        storage_note_loss(LINEPROF_LOST_CONTEXTS);
        return context_step(0, site);
    }
    if (!has_room_for_step())
        return NO_CONTEXT;
    next = is_recorded ? find_or_add_context(context_numbered(context), site) : context;
    if (next != NO_CONTEXT) {
        insert_step((StepTable *)context_steps, step_key(context, site) << CONTEXT_BITS | next);
        PUBLISH(tree.step_count, tree.step_count + 1);
    }
    return next;
}

static uint32_t step_taking_lock(uint32_t context, uint32_t site) {
    uint32_t next = known_step(context, site);
    if (next == NO_CONTEXT && is_full() && OBSERVE(storage_header->losses) & LINEPROF_LOST_CONTEXTS)
        next = known_step(0, site);
    if (next != NO_CONTEXT)
        return next;
    SignalMask mask = lock_tables();
    next = context_step(context, site);
    unlock_tables(mask);
    return next;
}

uint32_t current_context(struct lineprof_stack *stack, ContextMemo *memo) {
    uint64_t top = stack->current;
    uint32_t depth = lineprof_word_depth(top);
    if (depth == 0 || depth > LINEPROF_MAX_DEPTH)
        return 0;
    if (depth == LINEPROF_MAX_DEPTH)
        storage_note_loss(LINEPROF_LOST_DEPTH);
    return follow_stack(stack, top, memo, step_taking_lock);
}

void contexts_restart_in_child(void) {
    context_steps = (const StepTable *)&no_steps;
    memset(&tree, 0, sizeof tree);
}
