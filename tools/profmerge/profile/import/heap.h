/* Turns a process's tallies of allocations into the costs of paths, the peaks of lines, and timelines. */
#ifndef PROFMERGE_PROFILE_IMPORT_HEAP_H
#define PROFMERGE_PROFILE_IMPORT_HEAP_H

#include "profile/import/highest_peak.h"
#include "profile/import/labelling.h"
#include "profile/import/paths.h"

/* Also fills the process's figures of the heap, and offers its peak to `highest`. Its wall time must be final. */
void heap_add_process(Paths *paths, const Labelling *labelling, Process *process, HighestPeak *highest);

#endif
