/* Puts what a build says about its code into the profile, and finds functions by their symbols. */
#ifndef PROFMERGE_PROFILE_IMPORT_CODE_H
#define PROFMERGE_PROFILE_IMPORT_CODE_H

#include "profile/raw/process_file.h"

/* Adds the build's files and functions to the profile, unless that has been done. Call it before the functions
 * below. */
void build_enter(Build *build, Profile *profile);

Frame unit_frame(const CodeUnit *unit, UnitLine at);

/* The demangled form of one of the unit's strings. The unit owns it. */
const char *unit_name(CodeUnit *unit, uint32_t string);

/* The project function whose symbol is one of the unit's strings, or NO_INDEX. Only the builds that this process loaded
 * are searched. If those of other processes were too, the result would depend on which inputs were merged together. */
uint32_t resolve_callee(const ProcessFile *file, const RawUnit *caller, uint32_t string);

#endif
