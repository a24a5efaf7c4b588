/* Maps the address of a live block to its context and size. */
#include "heap/shadow.h"

#include "base/lock.h"
#include "base/memory.h"

#include <sys/mman.h>

#define LARGE_OFFSET_MASK ((UINT64_C(1) << SHADOW_LARGE_SHIFT) - 1)

ALWAYS_INLINE ShadowLeaf *find_leaf(Shadow *shadow, uintptr_t address) {
    return shadow_find_leaf(shadow, address, shadow->is_compact);
}

static uint64_t *large_in(ShadowLeaf *leaf, uintptr_t address) {
    return &leaf->large[address_bits(address, SHADOW_LARGE_SHIFT, SHADOW_LEAF_SHIFT)];
}

static ShadowLeaf *map_leaf(const Shadow *shadow) {
    unsigned shift = shadow->is_compact ? SHADOW_COMPACT_SHIFT : SHADOW_EXACT_SHIFT;
    size_t size = sizeof(ShadowLeaf) + (sizeof(uint32_t) << (SHADOW_LEAF_SHIFT - shift));
    ShadowLeaf *leaf = memory_map(size);
    if (leaf && SYS(SYS_madvise, leaf, size, MADV_WIPEONFORK) < 0) {
        memory_unmap(leaf, size);
        return NULL;
    }
    return leaf;
}

static ShadowLeaf *make_leaf(Shadow *shadow, uintptr_t address) {
    SignalMask mask = lock_tables();
    ShadowMiddle **middle = shadow_middle_link(shadow, address, shadow->is_compact);
    if (!*middle)
        PUBLISH(*middle, memory_take(sizeof(ShadowMiddle)));
    if (*middle && !*shadow_leaf_link(*middle, address))
        PUBLISH(*shadow_leaf_link(*middle, address), map_leaf(shadow));
    unlock_tables(mask);
    return find_leaf(shadow, address);
}

ALWAYS_INLINE bool look_up(Shadow *shadow, uintptr_t address, Block *block, bool removes) {
    ShadowLeaf *leaf = find_leaf(shadow, address);
    uint32_t *entry = shadow_entry_in(leaf, address, shadow->is_compact);
    if (!entry || !*entry)
        return false;
    *block = (Block){shadow_entry_context(*entry), *entry & SHADOW_LARGE};
    if (block->size == SHADOW_LARGE) {
        block->size = *large_in(leaf, address) >> SHADOW_LARGE_SHIFT;
        if (removes)
            *large_in(leaf, address) = 0;
    }
    if (removes)
        *entry = 0;
    return true;
}

bool shadow_get(Shadow *shadow, uintptr_t address, Block *block) {
    return look_up(shadow, address, block, false);
}

bool shadow_remove(Shadow *shadow, uintptr_t address, Block *block) {
    return look_up(shadow, address, block, true);
}

bool shadow_evict(Shadow *shadow, uintptr_t address, uint64_t size, Block *block) {
    if (look_up(shadow, address, block, true))
        return true;
    ShadowLeaf *leaf = size >= SHADOW_LARGE ? find_leaf(shadow, address) : NULL;
    uint64_t rival = leaf ? *large_in(leaf, address) : 0;
    return rival && shadow_remove(shadow, (address & ~LARGE_OFFSET_MASK) | (rival & LARGE_OFFSET_MASK), block);
}

bool shadow_put(Shadow *shadow, uintptr_t address, Block block) {
    ShadowLeaf *leaf = find_leaf(shadow, address);
    if (block.size >> ARCH_ADDRESS_BITS || (!leaf && !(leaf = make_leaf(shadow, address))))
        return false;
    bool is_large = block.size >= SHADOW_LARGE;
    if (is_large)
        *large_in(leaf, address) = block.size << SHADOW_LARGE_SHIFT | (address & LARGE_OFFSET_MASK);
    *shadow_entry_in(leaf, address, shadow->is_compact) =
        shadow_entry_for(block.context, is_large ? SHADOW_LARGE : (uint32_t)block.size);
    return true;
}
