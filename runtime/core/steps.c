/* The known steps between contexts. */
#include "core/steps.h"

#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>

/* A table of N bits has 2^N slots at which a search can start. The first group's table starts small. A program that
 * reaches another group will probably fill it, and a table of the large size holds the steps of a typical group. */
#define SMALL_TABLE_BITS 9
#define LARGE_TABLE_BITS (STEP_GROUP_SHIFT + 1)

StepGroup step_groups[STEP_GROUPS];
static uint32_t groups_used;

static unsigned table_bits(uintptr_t table) {
    return 64 - (table & TABLE_SHIFT_MASK);
}

/* Small tables are kept half empty for speed, and large ones a quarter empty for memory. */
static size_t most_steps(unsigned bits) {
    return (size_t)(bits < LARGE_TABLE_BITS ? 2 : 3) << (bits - 2);
}

/* Enough even if the search for every step started at the last slot. */
static size_t table_words(unsigned bits) {
    return ((size_t)1 << bits) + most_steps(bits);
}

static void insert_step(uintptr_t table, uint64_t step) {
    uint64_t *next = first_step_for(table, step >> CONTEXT_BITS);
    while (*next)
        next++;
    PUBLISH(*next, step);
}

static bool grow_table(uint32_t group) {
    uintptr_t old = step_groups[group].table;
    unsigned first_bits = group == 0 ? SMALL_TABLE_BITS : LARGE_TABLE_BITS;
    unsigned bits = old ? table_bits(old) + 1 : first_bits;
    void *steps = memory_map(table_words(bits) * sizeof(uint64_t));
    if (!steps)
        return false;
    uintptr_t table = (uintptr_t)steps + 64 - bits;
    size_t old_words = old ? table_words(table_bits(old)) : 0;
    for (size_t i = 0; i < old_words; i++)
        if (steps_in(old)[i])
            insert_step(table, steps_in(old)[i]);
    if (group >= groups_used)
        groups_used = group + 1;
    PUBLISH(step_groups[group].table, table);
    if (old) /* A thread may still be reading the old table. It stays mapped, and reads as empty. */
        SYS(SYS_madvise, steps_in(old), old_words * sizeof(uint64_t), MADV_DONTNEED);
    return true;
}

bool steps_add(uint32_t from, uint32_t site, uint32_t to) {
    StepGroup *group = &step_groups[from >> STEP_GROUP_SHIFT];
    bool has_room = group->table && group->step_count < most_steps(table_bits(group->table));
    if (!has_room && !grow_table(from >> STEP_GROUP_SHIFT))
        return false;
    insert_step(group->table, key_within_group(from, site) << CONTEXT_BITS | to);
    group->step_count++;
    return true;
}

void steps_restart_in_child(void) {
    memset(step_groups, 0, groups_used * sizeof *step_groups);
    groups_used = 0;
}
