/* The builder's maps from a row's identity to its index. Private to the builder. */
#ifndef PROFMERGE_PROFILE_BUILD_INDEX_H
#define PROFMERGE_PROFILE_BUILD_INDEX_H

#include "base/map.h"
#include "profile/model.h"

typedef enum {
    TABLE_FILES,
    TABLE_FUNCTIONS,
    TABLE_PIECES,
    TABLE_LOOPS,
    TABLE_CALLS,
    TABLE_FACTS,
    TABLE_NODES,
    TABLE_RUNS,
    TABLE_PROCESSES,
    TABLE_WARNINGS,
    TABLE_LIMIT
} TableId;

/* Gives the index of the row with the identity of `row`. If there is none, it gives the table's
 * length, and the caller must then append the row. */
uint32_t index_intern(Profile *profile, TableId table, const void *row);
/* NO_INDEX if there is none. */
uint32_t index_find(Profile *profile, TableId table, const void *row);

/* Call it when rows move. The maps are built again when next needed. */
void index_drop(Profile *profile);

#endif
