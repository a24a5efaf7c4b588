/* One process's heap figures. */
#ifndef PROFMERGE_PROFILE_IMPORT_HEAP_H
#define PROFMERGE_PROFILE_IMPORT_HEAP_H

#include "profile/import/paths.h"

/* Charges the allocations to their paths and the peaks to their lines, and fills the heap fields of `process`, whose
 * wall_ns must be set. Release those fields with process_drop_heap_timelines. */
void heap_add_process(Paths *paths, Process *process);

#endif
