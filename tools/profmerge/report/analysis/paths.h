/* Ways through the calling-context tree. */
#ifndef PROFMERGE_REPORT_ANALYSIS_PATHS_H
#define PROFMERGE_REPORT_ANALYSIS_PATHS_H

#include "profile/model.h"

/* Visits every node but the root depth first, entering it before its children and leaving it after. */
void paths_walk(const Profile *profile, void (*visit)(uint32_t node, bool entering, void *data), void *data);

/* The index in Profile.lines of the line that a node is charged to, or NO_INDEX. */
uint32_t node_row(const Profile *profile, uint32_t node);
/* The node itself, or for a library leaf the line that called it. */
uint32_t node_of_line(const Profile *profile, uint32_t node);

/* Lists of the nodes charged to each line:
 *
 *     for (uint32_t node = lists.first[row]; node != NO_INDEX; node = lists.next[node])
 */
typedef struct {
    uint32_t *first, *next;
} LineNodes;

LineNodes line_nodes_of(const Profile *profile);
void line_nodes_free(LineNodes *lists);

#endif
