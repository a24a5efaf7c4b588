/* Finds a table's row by its identity, through hash maps. Private to the builder. */
#ifndef PROFMERGE_PROFILE_BUILD_INDEX_H
#define PROFMERGE_PROFILE_BUILD_INDEX_H

#include "base/map.h"
#include "profile/build/tables.h"

/* Sets `at` to the index of the row that has the identity of `row`. If the table had none, `row` is appended to it and
 * the result is true: the table then owns what the row points to. */
bool index_intern(Profile *profile, TableId table, const void *row, uint32_t *at);
/* For a table whose identity is only a string. NO_INDEX if no row has it. */
uint32_t index_find(Profile *profile, TableId table, const char *text);

/* Files have several identities each, so files.c keeps this map itself. It is empty after index_drop. */
Map *index_of_files(Profile *profile);

/* A node's first child and next sibling. ROOT_NODE stands for none. */
typedef struct {
    uint32_t child, sibling;
} NodeLinks;

/* What nodes.c keeps to find a node. It is all zero after index_drop. */
typedef struct {
    NodeLinks *links; /* for each node that has been entered */
    size_t count;
    Map unlisted; /* from a node's identity to its index, for those that are in no list */
    Map names;    /* from a library function's name to its index in Profile.library_names */
} NodeIndex;
NodeIndex *index_of_nodes(Profile *profile);

/* Call it whenever rows move. The maps are built again when they are next needed. */
void index_drop(Profile *profile);

#endif
