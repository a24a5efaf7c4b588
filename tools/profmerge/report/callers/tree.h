/* The calls that lead to a target and from it, as two trees.
 *
 * A branch is the calls from one line to one function. It stands for the whole chain of calls between it and the
 * target, and its cost is that of the calling paths which have that chain. Among the callers this is a part of the
 * target's cost, and among the callees it is the callee's. Each branch counts a recursion once, by itself. So where
 * one call of the target lies inside another, their two branches share some cost. */
#ifndef PROFMERGE_REPORT_CALLERS_TREE_H
#define PROFMERGE_REPORT_CALLERS_TREE_H

#include "report/callers/target.h"

/* The two roots are the first two branches. They stand for the target itself, and have its cost. */
typedef enum { TO_CALLERS, TO_CALLEES, DIRECTIONS } Direction;

typedef struct {
    uint32_t caller, file, line; /* NO_INDEX, NO_INDEX and 0 outside the project */
    uint32_t callee;             /* NO_INDEX for a library function, and for a line's calls through pointers */
    const char *library;
} CallSite;

typedef struct {
    CallSite site;
    Direction direction;
    uint32_t parent;
    unsigned depth; /* 1 for a call that touches the target */
    /* All the calls of the site, by whatever path it was reached. It is 0 if they were not counted. */
    uint64_t calls;
    Amounts total;  /* of the measures that calling paths have, with callees */
    uint64_t rank;  /* its figure in the sorted column */
    bool recursive; /* the chain has come back to one of its functions; its children lead out of the recursion */
    bool repeated;  /* another branch has followed the counted calls of its function */
    bool followed;
    uint32_t *children; /* the costliest first */
    size_t child_count, shown_count;
} Branch;

typedef struct {
    Measure sort; /* a column, cpu_ns or calls; NO_MEASURE for the one that suits the target */
    unsigned depth;
    size_t limit; /* on the children that a branch shows. Unless it is UINT32_MAX, small ones are left out too */
} TreeOptions;

/* If the sorted column has no paths, a branch ranks by `calls` or by the figure that the calling line or the callee
 * has in all. The trees then also follow counted calls on which no cost was seen. */
typedef struct {
    Branch *branches;
    size_t count;
    Measure sort;
    uint64_t calls;           /* of the target's functions; 0 if they were not counted */
    uint64_t uncounted_calls; /* those of them that no counted site made */
} CallTree;

/* Release with call_tree_free. */
CallTree call_tree_of(const Profile *profile, const Target *target, const TreeOptions *options);
void call_tree_free(CallTree *tree);

/* The function at the end of a branch that is away from the target, or NO_INDEX. */
static inline uint32_t branch_function(const Branch *branch) {
    return branch->direction == TO_CALLERS ? branch->site.caller : branch->site.callee;
}

/* A branch's part of the target's figure in the sorted column, or NAN if its own figure is no such part. */
double branch_share(const CallTree *tree, const Branch *branch);
/* Whether the figure of `rank` is known, if the sorted column belongs to lines. */
bool branch_has_own_figure(const Profile *profile, const Branch *branch, Measure column);

#endif
