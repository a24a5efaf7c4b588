/* Divides a thread's counts among slices. */
#include "core/counter_claims.h"

#include "base/map.h"
#include "base/memory.h"

#include <string.h>

typedef struct lineprof_raw_counter_claim Entry;

/* A slice lists its claims in the order in which counters are read. So one walk along the list finds them all, and
 * there is no large table that would now and then have to grow. */
typedef struct CounterClaim {
    Entry *entry;
    uint64_t place; /* the unit's slot, and then the entry's first counter */
    struct CounterClaim *next;
} CounterClaim;

typedef struct {
    Slice *slice;
    CounterClaim **link;
} Walk;

static struct {
    Map claimed_by_slab; /* a private array for each slab: the sum of all claims on each counter */
    TableWriter writer;
} claims;

/* Goes on to the claim at a place, and adds it if need be. Null if there is no room. */
static Entry *walk_to(Walk *walk, uint64_t place, uint32_t unit) {
    while (*walk->link && (*walk->link)->place < place)
        walk->link = &(*walk->link)->next;
    if (*walk->link && (*walk->link)->place == place)
        return (*walk->link)->entry;
    Entry empty = {.slice = walk->slice->number, .unit = unit, .first = (uint32_t)place};
    CounterClaim *claim = memory_take(sizeof *claim);
    Entry *entry = claim ? STORAGE_APPEND(&claims.writer, LINEPROF_RAW_COUNTER_CLAIMS, &empty) : NULL;
    if (!entry) {
        storage_note_loss(LINEPROF_LOST_SLICES);
        return NULL;
    }
    *claim = (CounterClaim){entry, place, *walk->link};
    *walk->link = claim;
    return entry;
}

static uint64_t *claimed_of(const struct lineprof_slab *slab, const Unit *unit) {
    uint64_t *claimed = map_get(&claims.claimed_by_slab, (uintptr_t)slab);
    if (!claimed && (claimed = memory_take(unit->counter_count * sizeof *claimed)))
        return map_put(&claims.claimed_by_slab, (uintptr_t)slab, claimed) ? claimed : NULL;
    return claimed;
}

static uint64_t counter_at(const struct lineprof_slab *slab, uint32_t index) {
    return __atomic_load_n(&slab->counters[index], __ATOMIC_RELAXED);
}

static void take_from_slab(const struct lineprof_slab *slab, const Unit *unit, Walk *walk) {
    uint64_t *claimed = claimed_of(slab, unit);
    if (!claimed) {
        storage_note_loss(LINEPROF_LOST_SLICES);
        return;
    }
    Entry *entry = NULL;
    for (uint32_t i = 0, count = unit->counter_count; i < count; i++) {
        uint64_t counted = counter_at(slab, i);
        if (LIKELY(counted == claimed[i]))
            continue;
        if (!entry || i - entry->first >= LINEPROF_RAW_CLAIM_COUNTERS)
            entry = walk_to(walk, (uint64_t)unit->slot << 32 | (i - i % LINEPROF_RAW_CLAIM_COUNTERS), unit->number);
        if (!entry)
            return;
        entry->counters[i - entry->first] += counted - claimed[i];
        claimed[i] = counted;
    }
}

void counter_claims_take(const Thread *thread, Slice *slice) {
    if (!slice)
        return;
    Walk walk = {slice, &slice->claims};
    for (uint32_t slot = 0; slot < units_count(); slot++) {
        const struct lineprof_slab *slab = thread_slab(thread, slot);
        if (slab && slab_is_recorded(slab) && unit_in_slot(slot)->counter_count)
            take_from_slab(slab, unit_in_slot(slot), &walk);
    }
}

static bool is_empty(const Entry *entry) {
    uint64_t any = 0;
    for (size_t i = 0; i < LINEPROF_RAW_CLAIM_COUNTERS; i++)
        any |= entry->counters[i];
    return any == 0;
}

void counter_claims_close(Slice *open, Slice *closed) {
    Walk walk = {closed, &closed->claims};
    for (const CounterClaim *claim = open->claims; claim; claim = claim->next) {
        if (is_empty(claim->entry))
            continue;
        Entry *from = claim->entry, *to = walk_to(&walk, claim->place, from->unit);
        if (!to)
            return;
        for (size_t i = 0; i < LINEPROF_RAW_CLAIM_COUNTERS; i++) {
            uint64_t moved = from->counters[i];
            from->counters[i] = 0;
            PUBLISH(to->counters[i], to->counters[i] + moved);
        }
    }
}

void counter_claims_restart_in_child(void) {
    memset(&claims, 0, sizeof claims);
}
