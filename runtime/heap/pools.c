/* The live blocks of pools.
 *
 * A block map has room for one block at an address, and for one large block among those that start close together. A
 * block that finds its place taken goes on a *pile* for its address, under the lock. The map then has only a mark at
 * that address, so blocks that do not nest need no lock. */
#include "heap/pools.h"

#include "base/lock.h"
#include "base/map.h"
#include "base/memory.h"
#include "core/contexts.h"

#include <string.h>

#define PILE_MARK ((Block){.context = NO_CONTEXT})

typedef struct Layer {
    Block block;
    struct Layer *below;
} Layer;

static BlockMap *blocks;
static Layer ground; /* below each pile, since a Map cannot hold null */

static struct {
    Map tops; /* by address */
    Layer *spare;
} piles;

static bool push(uintptr_t address, Block block) {
    SignalMask mask = lock_tables();
    Layer *layer = piles.spare ? piles.spare : memory_take(sizeof *layer), *top = map_get(&piles.tops, address);
    bool is_pushed = layer && map_put(&piles.tops, address, layer);
    if (is_pushed) {
        piles.spare = layer->below;
        *layer = (Layer){block, top ? top : &ground};
    }
    unlock_tables(mask);
    return is_pushed;
}

/* Takes the top off a pile. False if the pile was empty. `has_more` says whether it still has a block. */
static bool pop(uintptr_t address, Block *block, bool *has_more) {
    SignalMask mask = lock_tables();
    Layer *top = map_get(&piles.tops, address);
    bool is_popped = top && top != &ground && map_put(&piles.tops, address, top->below);
    *has_more = is_popped && top->below != &ground;
    if (is_popped) {
        *block = top->block;
        top->below = piles.spare;
        piles.spare = top;
    }
    unlock_tables(mask);
    return is_popped;
}

bool pools_put(uintptr_t address, Block block) {
    BlockMap *map = block_map_make(&blocks, false);
    BlockSlot slot;
    if (!map)
        return false;
    if (!block_map_find_slot(map, address, &slot) || block_slot_is_free(slot, block.size))
        return block_map_put(map, address, block);
    Block outer;
    if (block_map_remove(map, address, &outer) && outer.context != PILE_MARK.context && !push(address, outer))
        return false;
    return block_map_put(map, address, PILE_MARK) && push(address, block);
}

bool pools_remove(uintptr_t address, Block *block) {
    BlockMap *map = OBSERVE(blocks);
    if (!map || !block_map_remove(map, address, block))
        return false;
    if (block->context != PILE_MARK.context)
        return true;
    bool has_more, is_popped = pop(address, block, &has_more);
    if (has_more)
        block_map_put(map, address, PILE_MARK);
    return is_popped;
}

bool pools_evict(uintptr_t address, Block fresh, Block *block) {
    if (!pools_remove(address, block))
        return false;
    bool is_outer =
        fresh.size < block->size && context_without_stamp(fresh.context) != context_without_stamp(block->context);
    return !(is_outer && pools_put(address, *block));
}

void pools_restart_in_child(void) {
    memset(&piles, 0, sizeof piles);
}
