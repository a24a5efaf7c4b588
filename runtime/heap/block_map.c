/* Maps the address of a live block to its context and size. */
#include "heap/block_map.h"

#include "base/lock.h"
#include "base/memory.h"

static BlockLeaf *map_leaf(const BlockMap *map) {
    unsigned shift = map->is_compact ? BLOCK_MAP_COMPACT_SHIFT : BLOCK_MAP_EXACT_SHIFT;
    size_t size = sizeof(BlockLeaf) + (sizeof(uint32_t) << (BLOCK_MAP_LEAF_SHIFT - shift));
    return memory_map_wiped_at_fork(size);
}

static void make_leaf(BlockMap *map, uintptr_t address) {
    SignalMask mask = lock_tables();
    BlockMiddle **middle = block_map_middle_link(map, address, map->is_compact);
    if (!*middle)
        PUBLISH(*middle, memory_take(sizeof(BlockMiddle)));
    if (*middle && !*block_map_leaf_link(*middle, address))
        PUBLISH(*block_map_leaf_link(*middle, address), map_leaf(map));
    unlock_tables(mask);
}

static bool make_slot(BlockMap *map, uintptr_t address, BlockSlot *slot) {
    if (block_map_find_slot(map, address, slot))
        return true;
    make_leaf(map, address);
    return block_map_find_slot(map, address, slot);
}

BlockMap *block_map_make(BlockMap **link, bool is_compact) {
    if (!OBSERVE(*link)) {
        SignalMask mask = lock_tables();
        BlockMap *map = *link ? NULL : memory_take(sizeof *map);
        if (map) {
            map->is_compact = is_compact;
            PUBLISH(*link, map);
        }
        unlock_tables(mask);
    }
    return OBSERVE(*link);
}

bool block_map_remove(BlockMap *map, uintptr_t address, Block *block) {
    BlockSlot slot, high;
    if (!block_map_find_slot(map, address, &slot) || !*slot.entry)
        return false;
    *block = block_slot_read(slot);
    if (block->context == BLOCK_MAP_HIGH_CONTEXT && block_map_find_slot(map->high, address, &high))
        block->context = *high.entry;
    block_slot_clear(slot);
    return true;
}

bool block_map_remove_within(BlockMap *map, uintptr_t start, size_t size, Block *block) {
    const size_t granule = (size_t)1 << BLOCK_MAP_EXACT_SHIFT;
    for (uintptr_t first = start; first < start + granule; first++) {
        bool has_plane = OBSERVE(*block_map_middle_link(map, first, false)) ||
                         OBSERVE(*block_map_middle_link(map, first + round_up(size, granule), false));
        for (uintptr_t address = first; has_plane && address < start + size; address += granule)
            if (block_map_remove(map, address, block))
                return true;
    }
    return false;
}

bool block_map_evict(BlockMap *map, uintptr_t address, uint64_t size, Block *block) {
    BlockSlot slot;
    if (!block_map_find_slot(map, address, &slot) || block_slot_is_free(slot, size))
        return false;
    if (!*slot.entry) /* a large block that starts nearby is in the way */
        address = (address & ~BLOCK_MAP_LARGE_OFFSET_MASK) | (*slot.large & BLOCK_MAP_LARGE_OFFSET_MASK);
    return block_map_remove(map, address, block);
}

bool block_map_put(BlockMap *map, uintptr_t address, Block block) {
    BlockSlot slot, high;
    if (block.size >> ARCH_ADDRESS_BITS || !make_slot(map, address, &slot))
        return false;
    if (block.context >= BLOCK_MAP_HIGH_CONTEXT) {
        if (!block_map_make(&map->high, map->is_compact) || !make_slot(map->high, address, &high))
            return false;
        *high.entry = block.context;
        block.context = BLOCK_MAP_HIGH_CONTEXT;
    }
    block_slot_fill(slot, address, block);
    return true;
}
