/* Tells which of a binary's source lines are project lines, and of which function. */
#ifndef PROFMERGE_PROFILE_IMPORT_PROJECT_MAP_H
#define PROFMERGE_PROFILE_IMPORT_PROJECT_MAP_H

#include "profile/raw/builds.h"
#include "profile/symbols/debug_info.h"

typedef struct ProjectMap ProjectMap;

/* The build must have been entered into the profile, and both must outlive the result. */
ProjectMap *project_map_new(const Build *build, const Profile *profile);
/* Accepts null. */
void project_map_free(ProjectMap *map);

/* Finds the project line for a frame of the debug information, or returns false if it is library code. `symbol` is that
 * of the machine function, and may be null. A frame without a line number gets its function, and line 0. */
bool project_map_find(const ProjectMap *map, const SourceFrame *source, const char *symbol, Frame *frame);

/* Whether the symbol is that of a project function. If so, `frame` is set to that function, and line 0. */
bool project_map_find_symbol(const ProjectMap *map, const char *symbol, Frame *frame);

/* The function's name as a report shows it, for a symbol or a bare name. The caller frees it. */
char *function_name_of(const char *symbol);

#endif
