/* Interns stacks as nodes of a tree, in bounded space. */
#include "watch/wait_tree.h"

#include "base/number.h"

/* Whole stacks may use three quarters of the budget. The rest is kept for stacks that are cut down to one site. */
enum { WHOLE_STACK_LIMIT = WATCH_WAIT_LIMIT / 4 * 3 };

enum { KEY_SIZE = offsetof(WaitNode, time_ns) };

/* Moves `node` to its child. Fails if that is new and the budget has reached the limit. */
static bool descend(WaitTree *tree, uint32_t *node, WaitNode child, size_t limit) {
    child.parent = *node;
    const uint64_t *known = map_find(&tree->index, &child, KEY_SIZE);
    if (known) {
        *node = (uint32_t)*known;
        return true;
    }
    if (tree->budget->used >= limit)
        return false;
    tree->budget->used++;
    *ARRAY_PUSH(tree->process->waits, tree->process->wait_count) = child;
    *node = (uint32_t)tree->process->wait_count;
    *map_put(&tree->index, &child, KEY_SIZE, NULL) = *node;
    return true;
}

static uint32_t find_leaf(WaitTree *tree, const uint32_t *sites, size_t depth, WaitNode key, size_t limit) {
    uint32_t node = 0;
    for (size_t i = 0; i < depth; i++)
        if (!descend(tree, &node, (WaitNode){.site = sites[i]}, limit))
            return NO_LEAF;
    return descend(tree, &node, key, limit) ? node : NO_LEAF;
}

uint32_t wait_tree_leaf(WaitTree *tree, const uint32_t *sites, size_t depth, WaitNode key) {
    uint32_t leaf = find_leaf(tree, sites, depth, key, WHOLE_STACK_LIMIT);
    if (leaf != NO_LEAF)
        return leaf;
    tree->budget->overflowed = true;
    size_t kept = depth > 0 ? 1 : 0;
    return find_leaf(tree, sites + depth - kept, kept, key, WATCH_WAIT_LIMIT);
}

uint32_t wait_tree_sibling(WaitTree *tree, uint32_t leaf, WaitNode key) {
    uint32_t node = tree->process->waits[leaf - 1].parent;
    if (descend(tree, &node, key, WATCH_WAIT_LIMIT))
        return node;
    tree->budget->overflowed = true;
    return NO_LEAF;
}

void wait_tree_charge(WaitTree *tree, uint32_t leaf, WaitKind kind, int64_t time_ns) {
    if (leaf == NO_LEAF)
        return;
    uint64_t *total = &tree->process->waits[leaf - 1].time_ns[kind];
    *total = time_ns >= 0 ? add_u64(*total, (uint64_t)time_ns) : subtract_u64(*total, (uint64_t)-time_ns);
}

void wait_tree_close(WaitTree *tree) {
    map_free(&tree->index);
}
