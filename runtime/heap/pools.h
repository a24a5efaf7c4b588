/* The live blocks of pools. They are apart from the heap's, because a pool's block can have the same address as the
 * block of malloc that it was cut from. A pool's block can also lie within another, and even start where that does.
 *
 * Each function takes the tables' lock if need be. */
#ifndef LINEPROF_RUNTIME_POOLS_H
#define LINEPROF_RUNTIME_POOLS_H

#include "heap/block_map.h"

/* False if memory ran out. */
bool pools_put(uintptr_t address, Block block);

/* Removes the innermost block that starts at an address. False if there is none. */
bool pools_remove(uintptr_t address, Block *block);

/* The same, but only if the pool has reused that block's memory for `fresh`, rather than cut `fresh` from it. A block
 * is taken to be cut from another if it is smaller and has another context. */
bool pools_evict(uintptr_t address, Block fresh, Block *block);

void pools_restart_in_child(void);

#endif
