/* Keeps the heap blocks of each slice apart. */
#include "heap/stamps.h"

#include "base/map.h"
#include "base/memory.h"
#include "core/contexts.h"
#include "heap/peak.h"
#include "store/storage.h"

#include <string.h>

/* This bounds the file of a program whose threads each leave a block behind. Past it, such a stamp is treated as if its
 * blocks would never be freed. lineprof_raw_loss_text names the number. */
#define MAX_RETIRED 16384

typedef struct lineprof_raw_tally Tally;

typedef struct TallyLink {
    const Tally *tally;
    struct TallyLink *next;
} TallyLink;

typedef struct Stamp {
    uint32_t number;
    bool is_retired;
    Tally *tally;                /* of the thread that allocates */
    TallyLink *others;           /* of the threads that have only freed */
    struct Stamp *next_of_slice; /* among those that have not retired */
    struct Stamp *next_of_path;  /* in a ring of all that one open slice has had for one path */
    Tally claimed;               /* the sum of the claims on it */
} Stamp;

static struct {
    Map by_path, by_number, claims;
    uint32_t retired_count;
    TableWriter writer;
} stamps;

static uint64_t pair_key(uint32_t slice, uint32_t context) {
    return (uint64_t)slice << 32 | context;
}

/* Adds `other` to `sum`, or with a factor of -1 takes it off. */
static void add_tally(Tally *sum, const Tally *other, uint64_t factor, uint32_t mark) {
    peak_save(sum, mark);
    sum->at_mark += factor * lineprof_raw_tally_at_peak(other, mark);
    sum->allocs += factor * other->allocs;
    sum->alloc_bytes += factor * other->alloc_bytes;
    sum->frees += factor * other->frees;
    sum->freed_bytes += factor * other->freed_bytes;
    sum->reallocs += factor * other->reallocs;
    sum->realloc_bytes += factor * other->realloc_bytes;
    sum->regrowths += factor * other->regrowths;
}

/* Other threads may be freeing the stamp's blocks. Each counts the block before its bytes. */
static Tally sum_of(const Stamp *stamp, uint32_t mark) {
    Tally sum = {0};
    if (stamp->tally)
        add_tally(&sum, stamp->tally, 1, mark);
    for (const TallyLink *link = stamp->others; link; link = link->next)
        add_tally(&sum, link->tally, 1, mark);
    return sum;
}

static bool is_drained(const Tally *sum) {
    return sum->allocs == sum->frees && sum->alloc_bytes == sum->freed_bytes;
}

static Tally *find_claim(const Stamp *stamp, uint32_t slice) {
    uint64_t key = pair_key(slice, stamp->number);
    Tally *claim = map_get(&stamps.claims, key);
    if (claim)
        return claim;
    claim =
        STORAGE_APPEND(&stamps.writer, LINEPROF_RAW_HEAP_CLAIMS, (&(Tally){.context = stamp->number, .slice = slice}));
    if (claim && map_put(&stamps.claims, key, claim))
        return claim;
    storage_note_loss(LINEPROF_LOST_SLICES);
    return NULL;
}

/* Gives a slice what no claim has yet of `sum`. */
static void claim_rest(Stamp *stamp, Tally sum, uint32_t slice, uint32_t mark) {
    add_tally(&sum, &stamp->claimed, UINT64_MAX, mark);
    Tally *claim = sum.allocs || sum.frees ? find_claim(stamp, slice) : NULL;
    if (claim) {
        add_tally(claim, &sum, 1, mark);
        add_tally(&stamp->claimed, &sum, 1, mark);
    }
}

void stamps_close(Slice *open, const Slice *closed) {
    uint32_t mark = peak_mark();
    for (Stamp **link = &open->stamps, *stamp; (stamp = *link);) {
        Tally sum = sum_of(stamp, mark);
        if (!is_drained(&sum) && stamps.retired_count < MAX_RETIRED) {
            PUBLISH(stamp->tally->slice, closed->number);
            stamp->is_retired = true;
            stamps.retired_count++;
            *link = stamp->next_of_slice;
            continue;
        }
        if (!is_drained(&sum))
            storage_note_loss(LINEPROF_LOST_OWNERS);
        claim_rest(stamp, sum, closed->number, mark);
        link = &stamp->next_of_slice;
    }
}

static bool comes_back(Stamp *stamp) {
    uint32_t mark = peak_mark();
    Tally sum = sum_of(stamp, mark);
    if (!is_drained(&sum))
        return false;
    claim_rest(stamp, sum, stamp->tally->slice, mark);
    stamp->is_retired = false;
    stamps.retired_count--;
    return true;
}

/* Adds a stamp to a ring, after `before`, or starts a ring if that is null. Null if there is no room. */
static Stamp *add_stamp(uint32_t context, Stamp *before) {
    uint32_t number = context_add_stamp(context);
    Stamp *stamp = number != NO_CONTEXT ? memory_take(sizeof *stamp) : NULL;
    if (!stamp || !map_put(&stamps.by_number, number, stamp))
        return NULL;
    *stamp = (Stamp){.number = number, .next_of_path = before ? before->next_of_path : stamp};
    if (before)
        before->next_of_path = stamp;
    return stamp;
}

/* It tries the stamp that retired last, and one other. A new stamp goes after both, so each gets its turn. */
static Stamp *successor_of(Stamp *last, uint32_t context) {
    if (!last)
        return add_stamp(context, NULL);
    if (comes_back(last))
        return last;
    return comes_back(last->next_of_path) ? last->next_of_path : add_stamp(context, last->next_of_path);
}

uint32_t stamp_for(Slice *open, uint32_t context) {
    uint64_t key = pair_key(open->number, context);
    Stamp *stamp = map_get(&stamps.by_path, key);
    if (stamp && !stamp->is_retired)
        return stamp->number;
    stamp = successor_of(stamp, context);
    if (!stamp || !map_put(&stamps.by_path, key, stamp)) {
        storage_note_loss(LINEPROF_LOST_SLICES);
        return context;
    }
    stamp->next_of_slice = open->stamps;
    open->stamps = stamp;
    return stamp->number;
}

void stamps_note_tally(Tally *tally) {
    Stamp *stamp = map_get(&stamps.by_number, tally->context);
    if (!stamp)
        return;
    if (!stamp->tally) {
        stamp->tally = tally;
        return;
    }
    TallyLink *link = memory_take(sizeof *link);
    if (!link) /* the stamp will never seem drained, which is safe */
        return;
    *link = (TallyLink){tally, stamp->others};
    stamp->others = link;
}

void stamps_restart_in_child(void) {
    memset(&stamps, 0, sizeof stamps);
}
