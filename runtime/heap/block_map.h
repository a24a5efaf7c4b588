/* Maps the address of a live block to its context and size, with no lock and no hashing.
 *
 * The map is a tree of three levels, like a page table. It has a 32-bit entry for each *granule* of a few bytes of
 * the address space, so threads that use different memory use different entries. It is empty in a forked child.
 *
 * A *compact* map serves glibc, whose blocks start at least 32 bytes apart, and has granules of that size. An
 * *exact* map serves allocators whose blocks can start anywhere. It has 16-byte granules, and a separate tree, or
 * *plane*, for each value of an address modulo 16. So no two addresses share an entry. */
#ifndef LINEPROF_RUNTIME_BLOCK_MAP_H
#define LINEPROF_RUNTIME_BLOCK_MAP_H

#include "base/system.h"

#define BLOCK_MAP_MIDDLE_SHIFT 35
#define BLOCK_MAP_LEAF_SHIFT 22
#define BLOCK_MAP_COMPACT_SHIFT 5
#define BLOCK_MAP_EXACT_SHIFT 4
#define BLOCK_MAP_LARGE_SHIFT 11

/* An entry is 0 if no block starts there. Otherwise its high bits are the context plus 1, and its low bits are the
 * size. A size of BLOCK_MAP_LARGE means that the true size is in the leaf's `large` array. */
#define BLOCK_MAP_SIZE_BITS 12
#define BLOCK_MAP_LARGE ((UINT32_C(1) << BLOCK_MAP_SIZE_BITS) - 1)

/* An entry with this context stands for this one or any higher, and the true context is in the map's `high` twin. */
#define BLOCK_MAP_HIGH_CONTEXT ((UINT32_MAX >> BLOCK_MAP_SIZE_BITS) - 1)

#define BLOCK_MAP_LARGE_OFFSET_MASK ((UINT64_C(1) << BLOCK_MAP_LARGE_SHIFT) - 1)

_Static_assert(BLOCK_MAP_LARGE >= 1 << BLOCK_MAP_LARGE_SHIFT, "two large blocks never share an element of `large`");
_Static_assert(ARCH_ADDRESS_BITS + BLOCK_MAP_LARGE_SHIFT <= 64, "any size fits in an element of `large`");

typedef struct {
    uint64_t large[1 << (BLOCK_MAP_LEAF_SHIFT - BLOCK_MAP_LARGE_SHIFT)]; /* a size, then an address's low bits */
    uint32_t entries[];
} BlockLeaf;

typedef struct {
    BlockLeaf *leaves[1 << (BLOCK_MAP_MIDDLE_SHIFT - BLOCK_MAP_LEAF_SHIFT)];
} BlockMiddle;

/* Start it zeroed. */
typedef struct BlockMap {
    bool is_compact;
    struct BlockMap *high; /* made when first needed; its entries are plain contexts, and are never cleared */
    BlockMiddle *planes[1 << BLOCK_MAP_EXACT_SHIFT][1 << (ARCH_ADDRESS_BITS - BLOCK_MAP_MIDDLE_SHIFT)];
} BlockMap;

typedef struct {
    uint32_t context;
    uint64_t size;
} Block;

/* The bits of an address from `low` up to `high`. */
ALWAYS_INLINE size_t address_bits(uintptr_t address, unsigned low, unsigned high) {
    return address >> low & (((size_t)1 << (high - low)) - 1);
}

ALWAYS_INLINE uint32_t block_map_entry_for(uint32_t context, uint32_t size) {
    return (context + 1) << BLOCK_MAP_SIZE_BITS | size;
}

ALWAYS_INLINE uint32_t block_map_entry_context(uint32_t entry) {
    return (entry >> BLOCK_MAP_SIZE_BITS) - 1;
}

ALWAYS_INLINE BlockMiddle **block_map_middle_link(BlockMap *map, uintptr_t address, bool is_compact) {
    size_t plane = is_compact ? 0 : address_bits(address, 0, BLOCK_MAP_EXACT_SHIFT);
    return &map->planes[plane][address_bits(address, BLOCK_MAP_MIDDLE_SHIFT, ARCH_ADDRESS_BITS)];
}

ALWAYS_INLINE BlockLeaf **block_map_leaf_link(BlockMiddle *middle, uintptr_t address) {
    return &middle->leaves[address_bits(address, BLOCK_MAP_LEAF_SHIFT, BLOCK_MAP_MIDDLE_SHIFT)];
}

ALWAYS_INLINE BlockLeaf *block_map_find_leaf(BlockMap *map, uintptr_t address, bool is_compact) {
    BlockMiddle *middle = OBSERVE(*block_map_middle_link(map, address, is_compact));
    return LIKELY(middle) ? OBSERVE(*block_map_leaf_link(middle, address)) : NULL;
}

/* Where the map notes a block that starts at some address. */
typedef struct {
    uint32_t *entry;
    uint64_t *large;
} BlockSlot;

ALWAYS_INLINE bool block_map_slot_in(BlockMap *map, uintptr_t address, bool is_compact, BlockSlot *slot) {
    BlockLeaf *leaf = block_map_find_leaf(map, address, is_compact);
    if (UNLIKELY(!leaf))
        return false;
    unsigned shift = is_compact ? BLOCK_MAP_COMPACT_SHIFT : BLOCK_MAP_EXACT_SHIFT;
    slot->entry = &leaf->entries[address_bits(address, shift, BLOCK_MAP_LEAF_SHIFT)];
    slot->large = &leaf->large[address_bits(address, BLOCK_MAP_LARGE_SHIFT, BLOCK_MAP_LEAF_SHIFT)];
    return true;
}

/* False if the address's leaf has not been made, because no block has been near it. */
ALWAYS_INLINE bool block_map_find_slot(BlockMap *map, uintptr_t address, BlockSlot *slot) {
    return LIKELY(map->is_compact) ? block_map_slot_in(map, address, true, slot)
                                   : block_map_slot_in(map, address, false, slot);
}

/* Starts to fetch the entries around a slot. Small blocks that are allocated or freed one after another mostly lie
 * close together, and with a large heap the wait for an entry is otherwise most of the hooks' time. */
ALWAYS_INLINE void block_slot_fetch_neighbours(BlockSlot slot) {
    uintptr_t entry = (uintptr_t)slot.entry;
    for (size_t distance = ARCH_CACHE_LINE_BYTES; distance <= 2 * ARCH_CACHE_LINE_BYTES;
         distance += ARCH_CACHE_LINE_BYTES) {
        __builtin_prefetch((const void *)(entry + distance));
        __builtin_prefetch((const void *)(entry - distance));
    }
}

/* Whether a new block of this size would find the slot empty. If not, see block_map_evict. */
ALWAYS_INLINE bool block_slot_is_free(BlockSlot slot, uint64_t size) {
    return !*slot.entry && (size < BLOCK_MAP_LARGE || !*slot.large);
}

/* The context must not be above BLOCK_MAP_HIGH_CONTEXT. */
ALWAYS_INLINE void block_slot_fill(BlockSlot slot, uintptr_t address, Block block) {
    bool is_large = block.size >= BLOCK_MAP_LARGE;
    if (is_large)
        *slot.large = block.size << BLOCK_MAP_LARGE_SHIFT | (address & BLOCK_MAP_LARGE_OFFSET_MASK);
    *slot.entry = block_map_entry_for(block.context, is_large ? BLOCK_MAP_LARGE : (uint32_t)block.size);
}

/* These two need a slot whose entry is not 0. Reading gives the context as the entry has it. */
ALWAYS_INLINE Block block_slot_read(BlockSlot slot) {
    Block block = {block_map_entry_context(*slot.entry), *slot.entry & BLOCK_MAP_LARGE};
    if (block.size == BLOCK_MAP_LARGE)
        block.size = *slot.large >> BLOCK_MAP_LARGE_SHIFT;
    return block;
}

ALWAYS_INLINE void block_slot_clear(BlockSlot slot) {
    if ((*slot.entry & BLOCK_MAP_LARGE) == BLOCK_MAP_LARGE)
        *slot.large = 0;
    *slot.entry = 0;
}

/* Each is false if there is no block at the address. */
ALWAYS_INLINE bool block_map_get_size(BlockMap *map, uintptr_t address, uint64_t *size) {
    BlockSlot slot;
    if (!block_map_find_slot(map, address, &slot) || !*slot.entry)
        return false;
    *size = block_slot_read(slot).size;
    return true;
}

bool block_map_remove(BlockMap *map, uintptr_t address, Block *block);

/* Removes a block that starts within `size` bytes from `start`, in an exact map. False if there is none. */
bool block_map_remove_within(BlockMap *map, uintptr_t start, size_t size, Block *block);

/* Removes an old block that has the entry which a new block needs. The allocator has reused its memory, so it must
 * have been freed without our seeing it. False if there is no such block. */
bool block_map_evict(BlockMap *map, uintptr_t address, uint64_t size, Block *block);

/* The map that `*link` points to, which is made now if there is none. Null if memory ran out. Takes the tables' lock
 * if need be. */
BlockMap *block_map_make(BlockMap **link, bool is_compact);

/* False if memory ran out. Takes the tables' lock if need be. */
bool block_map_put(BlockMap *map, uintptr_t address, Block block);

#endif
