/* Keeps what was live at the heap's peak, at a constant cost for each block: see lineprof_raw_peak.
 *
 * Every thread reads the mark at each call, so setting it often would slow them all. Once a second thread has used the
 * heap, a thread therefore passes over a new peak if it has allocated next to nothing since its last mark, and the heap
 * has hardly grown. The marked moment then differs from the true peak by at most 1/256 of the heap. */
#ifndef LINEPROF_RUNTIME_PEAK_H
#define LINEPROF_RUNTIME_PEAK_H

#include "base/system.h"

#include <lineprof/raw.h>

/* In the file, or in private memory if that had no room. Never null. */
extern HIDDEN struct lineprof_raw_peak *heap_peak;

/* Takes the tables' lock. */
void peak_start(void);

static inline uint32_t peak_mark(void) {
    return __atomic_load_n(&heap_peak->mark, __ATOMIC_RELAXED);
}

/* Call it before each change to a tally's live bytes. */
ALWAYS_INLINE void peak_save(struct lineprof_raw_tally *tally, uint32_t mark) {
    if (UNLIKELY(tally->mark != mark)) {
        tally->at_mark = tally->alloc_bytes - tally->freed_bytes;
        PUBLISH(tally->mark, mark);
    }
}

/* These two are for a thread that sees more bytes live than it ever has. The first is for the only one that has used
 * the heap. The second takes the bytes that the thread has allocated since it last set the mark, and says whether it
 * has set it now. */
ALWAYS_INLINE void peak_reach_alone(uint64_t heap_bytes) {
    heap_peak->bytes = heap_bytes;
    PUBLISH(heap_peak->mark, heap_peak->mark + 1);
}

ALWAYS_INLINE bool peak_reach_among_others(uint64_t heap_bytes, uint64_t allocated_bytes) {
    uint32_t mark = OBSERVE(heap_peak->mark);
    uint64_t marked = __atomic_load_n(&heap_peak->bytes, __ATOMIC_RELAXED);
    if (heap_bytes <= marked || (allocated_bytes <= marked / 1024 && heap_bytes - marked <= marked / 256))
        return false;
    if (__atomic_compare_exchange_n(&heap_peak->mark, &mark, mark + 1, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED))
        __atomic_store_n(&heap_peak->bytes, heap_bytes, __ATOMIC_RELAXED);
    return true;
}

#endif
