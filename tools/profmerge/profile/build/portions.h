/* Portions: the parts of a profile's figures that belong to slices other than the main one.
 *
 * A portion names its figure by a table, a row, and a place in the row:
 *
 *     TABLE_NODES, TABLE_FACTS                   a Measure
 *     TABLE_PIECES, TABLE_LOOPS, TABLE_CALLS     an index into what table_figures gives
 *     TABLE_FUNCTIONS, TABLE_LIBRARY_COSTS       0, for the calls or the instructions
 *
 * The figure itself is always the whole, so code that knows nothing of slices reads the right value. */
#ifndef PROFMERGE_PROFILE_BUILD_PORTIONS_H
#define PROFMERGE_PROFILE_BUILD_PORTIONS_H

#include "profile/build/renumber.h"

/* These three add to portions, and leave the wholes alone. They do nothing for MAIN_SLICE. The second is for a Piece,
 * Loop, Call or LineFact. */
void portions_add(Profile *profile, Portion portion);
void portions_add_row(Profile *profile, uint32_t slice, TableId table, const void *row);
void portions_add_cost(Profile *profile, uint32_t slice, uint32_t node, const Amounts cost);

/* Follows rows that have moved, and removes the portions of those that are gone. */
void portions_renumber(Profile *profile, const Renumbering *to);

/* Sorts the portions, and leaves one for each figure and slice. Those that exceed their whole are cut to fit it, and
 * the result is then false. */
bool portions_settle(Profile *profile);

/* The order that portions_settle gives them. */
int portion_compare(const void *left, const void *right);

/* The whole that a portion is a part of. */
uint64_t portion_whole(const Profile *profile, const Portion *portion);
void portion_set_whole(Profile *profile, const Portion *portion, uint64_t value);

/* The measure of its figure, or NO_MEASURE for those of loops and calls. */
Measure portion_measure(const Portion *portion);

static inline bool portion_is_of_path(const Portion *portion, Measure measure) {
    return portion->table == TABLE_NODES && portion->figure == measure;
}

#endif
