/* Rows refer to the rows of other tables by index. This rewrites those indexes when the tables are sorted, or
 * when a row is taken from one profile to another. */
#ifndef PROFMERGE_PROFILE_BUILD_RENUMBER_H
#define PROFMERGE_PROFILE_BUILD_RENUMBER_H

#include "profile/build/tables.h"

/* Each array gives the new index for an old one. Release them with renumbering_free. */
typedef struct {
    uint32_t *files, *functions, *nodes, *runs;
    /* Only portions need these. */
    uint32_t *figures[FIGURE_TABLE_LIMIT], *library_costs, *slices;
} Renumbering;

/* Finds each file, function, node and slice of `from` in `into`. Those that `into` lacks are added to it, with figures
 * of 0. It leaves `runs` null, and the caller fills `figures` and `library_costs`. */
Renumbering renumbering_between(const Profile *from, Profile *into);
void renumbering_free(Renumbering *to);

/* NO_INDEX stays NO_INDEX. */
static inline uint32_t renumbered(const uint32_t *to, uint32_t index) {
    return index == NO_INDEX ? NO_INDEX : to[index];
}

void renumber_row(const Renumbering *to, TableId table, FigureRow *row);
void renumber_process(const Renumbering *to, Process *process);
/* An array that is null leaves its indexes as they are. False if the portion's row has become NO_INDEX. */
bool renumber_portion(const Renumbering *to, Portion *portion);

#endif
