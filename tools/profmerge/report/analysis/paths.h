/* The nodes of each line: the calling paths by which it was reached. */
#ifndef PROFMERGE_REPORT_ANALYSIS_PATHS_H
#define PROFMERGE_REPORT_ANALYSIS_PATHS_H

#include "profile/model.h"

/* Lists of the nodes charged to each line:
 *
 *     for (uint32_t node = lists.first[row]; node != NO_INDEX; node = lists.next[node])
 */
typedef struct {
    uint32_t *first, *next;
} LineNodes;

LineNodes line_nodes_of(const Profile *profile);
void line_nodes_free(LineNodes *lists);

/* Whether the measure is known for each calling path, and not only for a line or a function as a whole. */
static inline bool has_paths(Measure measure) {
    return measures[measure].owner == OWNER_PATH || measures[measure].parts;
}

#endif
