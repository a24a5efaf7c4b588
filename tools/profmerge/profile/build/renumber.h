/* Rows refer to files, functions, nodes and runs by index. This rewrites those indexes when the tables are sorted, or
 * when a row is taken from one profile to another. */
#ifndef PROFMERGE_PROFILE_BUILD_RENUMBER_H
#define PROFMERGE_PROFILE_BUILD_RENUMBER_H

#include "profile/build/tables.h"

/* Each array gives the new index for an old one. Release them with renumbering_free. */
typedef struct {
    uint32_t *files, *functions, *nodes, *runs;
} Renumbering;

/* Finds each file, function and node of `from` in `into`. Those that `into` lacks are added to it, with figures of 0.
 * It leaves `runs` null. */
Renumbering renumbering_between(const Profile *from, Profile *into);
void renumbering_free(Renumbering *to);

/* NO_INDEX stays NO_INDEX. */
static inline uint32_t renumbered(const uint32_t *to, uint32_t index) {
    return index == NO_INDEX ? NO_INDEX : to[index];
}

void renumber_row(const Renumbering *to, TableId table, FigureRow *row);
void renumber_process(const Renumbering *to, Process *process);

#endif
