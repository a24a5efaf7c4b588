/* The stacks with which one process's threads were seen blocked or holding a mutex, and the time charged to each. */
#ifndef PROFMERGE_WATCH_WAIT_TREE_H
#define PROFMERGE_WATCH_WAIT_TREE_H

#include "base/map.h"
#include "profile/raw/watch_file.h"

/* The leaf of time that is charged to nothing: the program was paused or stopped. */
#define NO_LEAF 0U

/* What the trees of one watcher share. */
typedef struct {
    size_t used; /* nodes, out of WATCH_WAIT_LIMIT */
    bool overflowed;
} WaitBudget;

/* Set the two pointers, and zero the rest. The nodes are the process's. */
typedef struct {
    WatchedProcess *process;
    WaitBudget *budget;
    Map index;
} WaitTree;

/* Finds or adds the leaf for a stack, whose outermost site comes first. `key` has the fields that tell one leaf of the
 * stack from another, and zeros in the rest. When the budget runs low, a new stack keeps only its innermost site. When
 * it is used up, the result is NO_LEAF. */
uint32_t wait_tree_leaf(WaitTree *tree, const uint32_t *sites, size_t depth, WaitNode key);
/* The leaf that has the same stack as another, and this key. NO_LEAF if the budget is used up. */
uint32_t wait_tree_sibling(WaitTree *tree, uint32_t leaf, WaitNode key);
/* A negative time takes back what was charged before. */
void wait_tree_charge(WaitTree *tree, uint32_t leaf, WaitKind kind, int64_t time_ns);
/* Leaves the nodes with the process. */
void wait_tree_close(WaitTree *tree);

#endif
