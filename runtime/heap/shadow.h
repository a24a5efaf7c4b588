/* Maps the address of a live block to its context and size, with no lock and no hashing.
 *
 * The map mirrors the address space, with a 32-bit entry for each granule, so threads that use
 * different memory use different entries. It is empty in a forked child. A *compact* map serves glibc,
 * whose blocks are 32 bytes apart or more. An *exact* map has 16-byte granules, and a plane of them for
 * each remainder of an address, so that any two addresses have different entries. */
#ifndef LINEPROF_RUNTIME_SHADOW_H
#define LINEPROF_RUNTIME_SHADOW_H

#include "base/system.h"

#define SHADOW_MIDDLE_SHIFT 35
#define SHADOW_LEAF_SHIFT 22
#define SHADOW_COMPACT_SHIFT 5
#define SHADOW_EXACT_SHIFT 4
#define SHADOW_LARGE_SHIFT 11

/* An entry is 0, or the context plus 1 and then the size. The size of a large block is kept apart. */
#define SHADOW_SIZE_BITS 12
#define SHADOW_LARGE ((UINT32_C(1) << SHADOW_SIZE_BITS) - 1)

typedef struct {
    uint64_t large[1 << (SHADOW_LEAF_SHIFT - SHADOW_LARGE_SHIFT)]; /* a size, then an address's low bits */
    uint32_t entries[];
} ShadowLeaf;

typedef struct {
    ShadowLeaf *leaves[1 << (SHADOW_MIDDLE_SHIFT - SHADOW_LEAF_SHIFT)];
} ShadowMiddle;

/* Start it zeroed. */
typedef struct {
    bool is_compact;
    ShadowMiddle *planes[1 << SHADOW_EXACT_SHIFT][1 << (ARCH_ADDRESS_BITS - SHADOW_MIDDLE_SHIFT)];
} Shadow;

typedef struct {
    uint32_t context;
    uint64_t size;
} Block;

/* The bits of an address from `low` up to `high`. */
ALWAYS_INLINE size_t address_bits(uintptr_t address, unsigned low, unsigned high) {
    return address >> low & (((size_t)1 << (high - low)) - 1);
}

ALWAYS_INLINE uint32_t shadow_entry_for(uint32_t context, uint32_t size) {
    return (context + 1) << SHADOW_SIZE_BITS | size;
}

ALWAYS_INLINE uint32_t shadow_entry_context(uint32_t entry) {
    return (entry >> SHADOW_SIZE_BITS) - 1;
}

ALWAYS_INLINE ShadowMiddle **shadow_middle_link(Shadow *shadow, uintptr_t address, bool is_compact) {
    size_t plane = is_compact ? 0 : address_bits(address, 0, SHADOW_EXACT_SHIFT);
    return &shadow->planes[plane][address_bits(address, SHADOW_MIDDLE_SHIFT, ARCH_ADDRESS_BITS)];
}

ALWAYS_INLINE ShadowLeaf **shadow_leaf_link(ShadowMiddle *middle, uintptr_t address) {
    return &middle->leaves[address_bits(address, SHADOW_LEAF_SHIFT, SHADOW_MIDDLE_SHIFT)];
}

ALWAYS_INLINE ShadowLeaf *shadow_find_leaf(Shadow *shadow, uintptr_t address, bool is_compact) {
    ShadowMiddle *middle = OBSERVE(*shadow_middle_link(shadow, address, is_compact));
    return LIKELY(middle) ? OBSERVE(*shadow_leaf_link(middle, address)) : NULL;
}

ALWAYS_INLINE uint32_t *shadow_entry_in(ShadowLeaf *leaf, uintptr_t address, bool is_compact) {
    unsigned shift = is_compact ? SHADOW_COMPACT_SHIFT : SHADOW_EXACT_SHIFT;
    return LIKELY(leaf) ? &leaf->entries[address_bits(address, shift, SHADOW_LEAF_SHIFT)] : NULL;
}

/* Where an address's entry is; null if no block has been near it. */
ALWAYS_INLINE uint32_t *shadow_find_entry(Shadow *shadow, uintptr_t address) {
    if (LIKELY(shadow->is_compact))
        return shadow_entry_in(shadow_find_leaf(shadow, address, true), address, true);
    return shadow_entry_in(shadow_find_leaf(shadow, address, false), address, false);
}

/* Each is false if there is no block at the address. */
bool shadow_get(Shadow *shadow, uintptr_t address, Block *block);
bool shadow_remove(Shadow *shadow, uintptr_t address, Block *block);

/* Removes a block whose place a new one needs: it must have been freed unseen. False if there is none. */
bool shadow_evict(Shadow *shadow, uintptr_t address, uint64_t size, Block *block);

/* False if memory ran out. Takes the tables' lock if need be. */
bool shadow_put(Shadow *shadow, uintptr_t address, Block block);

#endif
