/* Gives each calling path a number.
 *
 * Recursion would make endlessly many paths. So a path that repeats a site shares the context of any earlier path
 * with the same set of sites and the same innermost site. For example, a-b-a-b-a shares the context of a-b-a. Each
 * line still gets the figures of exactly the stacks that it was on, and every step of a stored path has really been
 * taken. */
#include "core/contexts.h"

#include "base/lock.h"
#include "base/map.h"
#include "base/memory.h"
#include "store/storage.h"

#include <string.h>
#include <sys/mman.h>

/* Past either limit, a new path is cut down to its innermost site. */
#define MAX_PATHS (UINT32_C(1) << 18)
#define MAX_STEPS (UINT32_C(1) << 19)

/* A table of N bits has 2^N slots at which a search can start, and holds at most half as many steps. */
#define FIRST_TABLE_BITS 9
#define LARGEST_TABLE_BITS 22

_Static_assert(NO_CONTEXT < SPARSE_LIMIT, "any context can index an array");
_Static_assert((LINEPROF_WORD_SEEN >> LINEPROF_WORD_SITE_SHIFT) > UINT32_MAX, "lineprof_word_site drops the mark");

typedef struct {
    uint32_t number, parent, site;
    bool is_recursive; /* some path that it stands for repeats a site */
    uint64_t site_set; /* the sum of a hash of each distinct site */
} Context;

static _Alignas(TABLE_SHIFT_MASK + 1) uint64_t no_steps[8];
#define EMPTY_TABLE ((uintptr_t)((char *)no_steps + 63))

uintptr_t context_steps = EMPTY_TABLE;

static struct {
    SparseArray *contexts;
    uint32_t context_count, step_count;
    Map by_sites; /* the recursive contexts, by sites_key */
    TableWriter writer;
} tree;

static const Context *context_numbered(uint32_t number) {
    static const Context root;
    return number ? sparse_find(tree.contexts, number, sizeof(Context)) : &root;
}

uint32_t context_site(uint32_t context) {
    return context_numbered(context)->site;
}

static unsigned table_bits(uintptr_t table) {
    return 64 - (table & TABLE_SHIFT_MASK);
}

/* The slots, and half as many again: enough even if the search for every step started at the last slot. */
static size_t table_words(unsigned bits) {
    return (size_t)3 << (bits - 1);
}

static void insert_step(uintptr_t table, uint64_t step) {
    uint64_t *next = first_step_for(table, step << CONTEXT_BITS >> CONTEXT_BITS);
    while (*next)
        next++;
    PUBLISH(*next, step);
}

static bool grow_steps(void) {
    uintptr_t old = context_steps;
    unsigned bits = old == EMPTY_TABLE ? FIRST_TABLE_BITS : table_bits(old) + 1;
    void *steps = bits <= LARGEST_TABLE_BITS ? memory_map(table_words(bits) * sizeof(uint64_t)) : NULL;
    if (!steps)
        return false;
    uintptr_t table = (uintptr_t)steps + 64 - bits;
    size_t old_words = old == EMPTY_TABLE ? 0 : table_words(table_bits(old));
    for (size_t i = 0; i < old_words; i++)
        if (steps_in(old)[i])
            insert_step(table, steps_in(old)[i]);
    PUBLISH(context_steps, table);
    /* A thread may still be reading the old table. It stays mapped, and reads as empty. */
    SYS(SYS_madvise, steps_in(old), old_words * sizeof(uint64_t), MADV_DONTNEED);
    return true;
}

static bool has_room_for_step(void) {
    return tree.step_count + 1 < UINT32_C(1) << (table_bits(context_steps) - 1) || grow_steps();
}

static uint32_t add_context(Context context) {
    if (!tree.contexts && !(tree.contexts = memory_take(sizeof *tree.contexts)))
        return NO_CONTEXT;
    context.number = tree.context_count + 1;
    Context *slot = context.number < NO_CONTEXT ? sparse_make(tree.contexts, context.number, sizeof *slot) : NULL;
    struct lineprof_raw_context entry = {context.parent, context.site};
    if (!slot || !STORAGE_APPEND(&tree.writer, LINEPROF_RAW_CONTEXTS, &entry))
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
    if (known_step(context_steps, &context, site))
        return context;
    bool is_recorded = unit_of_site(site) != NULL; /* a site that is not in the file adds nothing to a path */
    if (is_full() && context != 0) {
        if (!is_recorded)
            return context;
        storage_note_loss(LINEPROF_LOST_CONTEXTS);
        return context_step(0, site);
    }
    if (!has_room_for_step())
        return NO_CONTEXT;
    uint32_t next = is_recorded ? find_or_add_context(context_numbered(context), site) : context;
    if (next != NO_CONTEXT) {
        insert_step(context_steps, (uint64_t)next << STEP_KEY_BITS | step_key(context, site));
        PUBLISH(tree.step_count, tree.step_count + 1);
    }
    return next;
}

static bool step_taking_lock(uintptr_t table, uint32_t *context, uint32_t site) {
    if (known_step(table, context, site))
        return true;
    uint32_t cut_down = 0;
    if (is_full() && OBSERVE(storage_header->losses) & LINEPROF_LOST_CONTEXTS && known_step(table, &cut_down, site)) {
        *context = cut_down;
        return true;
    }
    SignalMask mask = lock_tables();
    *context = context_step(*context, site);
    unlock_tables(mask);
    return *context != NO_CONTEXT;
}

uint32_t current_context(struct lineprof_stack *stack, ContextMemo *memo) {
    uint64_t top = stack->current;
    uint32_t depth = lineprof_word_depth(top);
    if (depth == 0 || depth > LINEPROF_MAX_DEPTH)
        return 0;
    if (depth == LINEPROF_MAX_DEPTH)
        storage_note_loss(LINEPROF_LOST_DEPTH);
    Path path;
    return follow_stack(stack, top, memo, &path, step_taking_lock) ? path.context : NO_CONTEXT;
}

void contexts_restart_in_child(void) {
    context_steps = EMPTY_TABLE;
    memset(&tree, 0, sizeof tree);
}
