/* Divides a thread's counts among slices. */
#include "core/counter_claims.h"

#include "base/map.h"
#include "base/memory.h"

#include <string.h>

typedef struct lineprof_raw_counter_claim Entry;

typedef struct CounterClaim {
    Entry *entry;
    bool is_listed; /* in its slice's list, which has all the claims that are not empty */
    struct CounterClaim *next;
} CounterClaim;

static struct {
    Map by_key;
    Map claimed_by_slab; /* a private array for each slab: the sum of all claims on each counter */
    TableWriter writer;
} claims;

/* Null if there is no room. */
static Entry *find_entry(Slice *slice, uint32_t unit, uint32_t first) {
    uint64_t key = mix_bits((uint64_t)slice->number << 32 | unit) + first;
    CounterClaim *claim = map_get(&claims.by_key, key);
    if (!claim) {
        Entry empty = {.slice = slice->number, .unit = unit, .first = first};
        Entry *entry = STORAGE_APPEND(&claims.writer, LINEPROF_RAW_COUNTER_CLAIMS, &empty);
        if (!entry || !(claim = memory_take(sizeof *claim)) || !map_put(&claims.by_key, key, claim)) {
            storage_note_loss(LINEPROF_LOST_SLICES);
            return NULL;
        }
        claim->entry = entry;
    }
    if (!claim->is_listed) {
        *claim = (CounterClaim){claim->entry, true, slice->claims};
        slice->claims = claim;
    }
    return claim->entry;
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

static void take_from_slab(const struct lineprof_slab *slab, const Unit *unit, Slice *slice) {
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
            entry = find_entry(slice, unit->number, i - i % LINEPROF_RAW_CLAIM_COUNTERS);
        if (!entry)
            return;
        entry->counters[i - entry->first] += counted - claimed[i];
        claimed[i] = counted;
    }
}

void counter_claims_take(const Thread *thread, Slice *slice) {
    for (uint32_t slot = 0; slice && slot < units_count(); slot++) {
        const struct lineprof_slab *slab = thread_slab(thread, slot);
        if (slab && slab_is_recorded(slab) && unit_in_slot(slot)->counter_count)
            take_from_slab(slab, unit_in_slot(slot), slice);
    }
}

void counter_claims_close(Slice *open, Slice *closed) {
    for (CounterClaim *claim; (claim = open->claims); open->claims = claim->next) {
        Entry *from = claim->entry, *to = find_entry(closed, from->unit, from->first);
        if (!to)
            return;
        for (size_t i = 0; i < LINEPROF_RAW_CLAIM_COUNTERS; i++) {
            uint64_t moved = from->counters[i];
            from->counters[i] = 0;
            PUBLISH(to->counters[i], to->counters[i] + moved);
        }
        claim->is_listed = false;
    }
}

void counter_claims_restart_in_child(void) {
    memset(&claims, 0, sizeof claims);
}
