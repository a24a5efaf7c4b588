/* Interns stacks as nodes of a tree, in bounded space. */
#include "watch/wait_tree.h"

#include "base/number.h"

/* Whole stacks may use three quarters of the budget. The rest is kept for stacks that are cut down to one site. */
enum { WHOLE_STACK_LIMIT = WATCH_WAIT_LIMIT / 4 * 3 };

/* Moves `node` to its child. Fails if that is new and the budget has reached the limit. */
static bool descend(WaitTree *tree, uint32_t *node, uint32_t site, uint64_t pc, size_t limit) {
    const WaitNode child = {.parent = *node, .site = site, .pc = pc};
    const uint64_t *known = map_find(&tree->index, &child, sizeof child);
    if (known) {
        *node = (uint32_t)*known;
        return true;
    }
    if (tree->budget->used >= limit)
        return false;
    tree->budget->used++;
    *ARRAY_PUSH(tree->process->waits, tree->process->wait_count) = child;
    *node = (uint32_t)tree->process->wait_count;
    *map_put(&tree->index, &child, sizeof child, NULL) = *node;
    return true;
}

static uint32_t find_leaf(WaitTree *tree, const uint32_t *sites, size_t depth, uint64_t pc, size_t limit) {
    uint32_t node = 0;
    for (size_t i = 0; i < depth; i++)
        if (!descend(tree, &node, sites[i], 0, limit))
            return NO_LEAF;
    return descend(tree, &node, 0, pc, limit) ? node : NO_LEAF;
}

uint32_t wait_tree_leaf(WaitTree *tree, const uint32_t *sites, size_t depth, uint64_t pc) {
    uint32_t leaf = find_leaf(tree, sites, depth, pc, WHOLE_STACK_LIMIT);
    if (leaf != NO_LEAF)
        return leaf;
    tree->budget->overflowed = true;
    size_t kept = depth > 0 ? 1 : 0;
    return find_leaf(tree, sites + depth - kept, kept, pc, WATCH_WAIT_LIMIT);
}

void wait_tree_charge(WaitTree *tree, uint32_t leaf, int64_t time_ns) {
    if (leaf == NO_LEAF)
        return;
    uint64_t *total = &tree->process->waits[leaf - 1].wait_ns;
    *total = time_ns >= 0 ? add_u64(*total, (uint64_t)time_ns) : subtract_u64(*total, (uint64_t)-time_ns);
}

void wait_tree_close(WaitTree *tree) {
    map_free(&tree->index);
}
