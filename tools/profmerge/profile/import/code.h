/* Puts what a build says about its code into the profile, and finds functions by their symbols. */
#ifndef PROFMERGE_PROFILE_IMPORT_CODE_H
#define PROFMERGE_PROFILE_IMPORT_CODE_H

#include "profile/raw/process_file.h"

/* Adds the build's files and functions, unless that has been done. The rest needs it done. */
void build_enter(Build *build, Profile *profile);

Frame unit_frame(const CodeUnit *unit, UnitLine at);

/* The demangled form of one of the unit's strings. The unit owns it. */
const char *unit_name(CodeUnit *unit, uint32_t string);

/* The project function that one of the unit's strings names in this process, or NO_INDEX. Other
 * processes have no say, or the grouping of inputs would change a merge. */
uint32_t resolve_callee(const ProcessFile *file, const RawUnit *caller, uint32_t string);

#endif
