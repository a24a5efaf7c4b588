/* Folds the tree of calling paths into totals with callees, in which recursion counts once.
 *
 * A *group* is any set of nodes that has a total: those of one line, function, loop, file or call. Where a group occurs
 * twice on a path, as `sort` does in main > sort > sort, all that the inner one cost is already in the outer one's
 * total. So a group takes a node's total only if no node above it is in the group too.
 *
 *     Fold fold = fold_new(profile, wanted);
 *     for (uint32_t node = 0; node < profile->node_count; node++)
 *         fold_add(&fold, node, group_of(node), totals[group_of(node)]);
 *     fold_free(&fold);
 *
 * Groups are numbered from 0, and a node may be in any number of them. */
#ifndef PROFMERGE_PROFILE_FOLD_H
#define PROFMERGE_PROFILE_FOLD_H

#include "profile/model.h"

typedef struct {
    MeasureSet wanted;
    uint64_t *totals[MEASURE_LIMIT]; /* for each wanted measure, by node: its own value and that of all below it */
    bool *has_cost;                  /* by node: whether it or one below it has any figure, wanted or not */

    /* The fold's own. */
    uint32_t *ends;       /* by node: the index after the last node below it */
    uint32_t *counted_to; /* by group: the end of the last node that it took */
    size_t group_count;
    uint32_t latest;
} Fold;

/* The nodes must be in preorder, as they are in a finished profile. */
Fold fold_new(const Profile *profile, MeasureSet wanted);
void fold_free(Fold *fold);

/* Adds the node's totals to `sum`, unless a node above it was in the group. Offer the nodes in the order of their
 * indexes. */
void fold_add(Fold *fold, uint32_t node, size_t group, Amounts sum);

/* Lets the nodes be offered again from the start, but only to groups that have taken none. */
static inline void fold_rewind(Fold *fold) {
    fold->latest = 0;
}

#endif
