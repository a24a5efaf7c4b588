/* From one process's contexts and shadow stacks to nodes of the profile. */
#ifndef PROFMERGE_PROFILE_IMPORT_PATHS_H
#define PROFMERGE_PROFILE_IMPORT_PATHS_H

#include "profile/raw/process_file.h"

/* Remembers recent steps from node to node, since the runs of one program take the same ones. It
 * serves one profile until that is finished. Release it with free(). */
typedef struct StepCache StepCache;
StepCache *step_cache_new(void);

typedef struct {
    const ProcessFile *file;
    Profile *profile;
    StepCache *steps;
    uint32_t *nodes;   /* for each context; ROOT_NODE until it is needed */
    uint32_t *pending; /* room for a path's contexts */
} Paths;

/* The file's builds must have been entered into the profile. */
Paths paths_new(const ProcessFile *file, Profile *profile, StepCache *steps);
void paths_free(Paths *paths);

/* Each gives the node of the path's innermost line, and makes what is missing. A site that the file
 * does not know adds nothing. */
uint32_t paths_context(Paths *paths, uint32_t context);
uint32_t paths_extend(Paths *paths, uint32_t node, uint32_t site);
/* The outermost site comes first, and is the first to go from a stack that is too deep. */
uint32_t paths_stack(Paths *paths, const uint32_t *sites, size_t depth);

/* The library function that a site calls, by name. Null if it calls a pointer or project code. */
const char *paths_library_callee(const Paths *paths, uint32_t site);

/* Charges a node or, if `library` is not null, its leaf for that function. The name must stay
 * unchanged at its address as long as the StepCache is used. */
void paths_charge(Paths *paths, uint32_t node, const char *library, const Amounts cost);

/* One of the lines inlined at a site. 0 is the innermost. */
Frame site_frame(Site site, uint32_t index);

#endif
