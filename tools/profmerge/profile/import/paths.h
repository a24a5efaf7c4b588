/* Turns one process's contexts and shadow stacks into nodes of the profile. */
#ifndef PROFMERGE_PROFILE_IMPORT_PATHS_H
#define PROFMERGE_PROFILE_IMPORT_PATHS_H

#include "profile/raw/process_file.h"

/* A cache of which node is reached from a node through a given site or library function. It saves most lookups, since
 * the runs of one program take the same paths. It is valid for one profile, until that is finished. Release it with
 * free(). */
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

/* The next three each give the node of a path's innermost line, and add any nodes that are missing. A site that the
 * file does not know is skipped. */
uint32_t paths_context(Paths *paths, uint32_t context);
uint32_t paths_extend(Paths *paths, uint32_t node, uint32_t site);
/* `sites` starts with the outermost. If the stack is too deep, the outermost sites are dropped. */
uint32_t paths_stack(Paths *paths, const uint32_t *sites, size_t depth);

/* The library function that a site calls, by name. Null if it calls a pointer or project code. */
const char *paths_library_callee(const Paths *paths, uint32_t site);

/* The node's leaf for a library function, or the node itself if `library` is null. The StepCache remembers the name by
 * its address, so the name must not be changed or freed while the cache is in use. */
uint32_t paths_leaf(Paths *paths, uint32_t node, const char *library);

/* One of the lines inlined at a site. 0 is the innermost. */
Frame site_frame(Site site, uint32_t index);

#endif
