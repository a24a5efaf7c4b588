/* Maps the address of a live block to its context and size. */
#include "heap/block_map.h"

#include "base/lock.h"
#include "base/memory.h"

#include <sys/mman.h>

#define LARGE_OFFSET_MASK ((UINT64_C(1) << BLOCK_MAP_LARGE_SHIFT) - 1)

ALWAYS_INLINE BlockLeaf *find_leaf(BlockMap *map, uintptr_t address) {
    return block_map_find_leaf(map, address, map->is_compact);
}

static uint64_t *large_in(BlockLeaf *leaf, uintptr_t address) {
    return &leaf->large[address_bits(address, BLOCK_MAP_LARGE_SHIFT, BLOCK_MAP_LEAF_SHIFT)];
}

static BlockLeaf *map_leaf(const BlockMap *map) {
    unsigned shift = map->is_compact ? BLOCK_MAP_COMPACT_SHIFT : BLOCK_MAP_EXACT_SHIFT;
    size_t size = sizeof(BlockLeaf) + (sizeof(uint32_t) << (BLOCK_MAP_LEAF_SHIFT - shift));
    BlockLeaf *leaf = memory_map(size);
    if (leaf && SYS(SYS_madvise, leaf, size, MADV_WIPEONFORK) < 0) {
        memory_unmap(leaf, size);
        return NULL;
    }
    return leaf;
}

static BlockLeaf *make_leaf(BlockMap *map, uintptr_t address) {
    SignalMask mask = lock_tables();
    BlockMiddle **middle = block_map_middle_link(map, address, map->is_compact);
    if (!*middle)
        PUBLISH(*middle, memory_take(sizeof(BlockMiddle)));
    if (*middle && !*block_map_leaf_link(*middle, address))
        PUBLISH(*block_map_leaf_link(*middle, address), map_leaf(map));
    unlock_tables(mask);
    return find_leaf(map, address);
}

ALWAYS_INLINE bool look_up(BlockMap *map, uintptr_t address, Block *block, bool removes) {
    BlockLeaf *leaf = find_leaf(map, address);
    uint32_t *entry = block_map_entry_in(leaf, address, map->is_compact);
    if (!entry || !*entry)
        return false;
    *block = (Block){block_map_entry_context(*entry), *entry & BLOCK_MAP_LARGE};
    if (block->size == BLOCK_MAP_LARGE) {
        block->size = *large_in(leaf, address) >> BLOCK_MAP_LARGE_SHIFT;
        if (removes)
            *large_in(leaf, address) = 0;
    }
    if (removes)
        *entry = 0;
    return true;
}

bool block_map_get(BlockMap *map, uintptr_t address, Block *block) {
    return look_up(map, address, block, false);
}

bool block_map_remove(BlockMap *map, uintptr_t address, Block *block) {
    return look_up(map, address, block, true);
}

bool block_map_evict(BlockMap *map, uintptr_t address, uint64_t size, Block *block) {
    if (look_up(map, address, block, true))
        return true;
    BlockLeaf *leaf = size >= BLOCK_MAP_LARGE ? find_leaf(map, address) : NULL;
    uint64_t rival = leaf ? *large_in(leaf, address) : 0;
    return rival && block_map_remove(map, (address & ~LARGE_OFFSET_MASK) | (rival & LARGE_OFFSET_MASK), block);
}

bool block_map_put(BlockMap *map, uintptr_t address, Block block) {
    BlockLeaf *leaf = find_leaf(map, address);
    if (block.size >> ARCH_ADDRESS_BITS || (!leaf && !(leaf = make_leaf(map, address))))
        return false;
    bool is_large = block.size >= BLOCK_MAP_LARGE;
    if (is_large)
        *large_in(leaf, address) = block.size << BLOCK_MAP_LARGE_SHIFT | (address & LARGE_OFFSET_MASK);
    *block_map_entry_in(leaf, address, map->is_compact) =
        block_map_entry_for(block.context, is_large ? BLOCK_MAP_LARGE : (uint32_t)block.size);
    return true;
}
