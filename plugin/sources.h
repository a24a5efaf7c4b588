/* From debug locations to project lines. */
#ifndef PLUGIN_SOURCES_H
#define PLUGIN_SOURCES_H

#include "unit.h"

/* NONE for a system header, or a file that an option excludes. */
uint32_t project_file(Unit *unit, LLVMMetadataRef scope);
/* False if the location is null, or not on a project file's line. It ignores inlining. */
bool place_of(Unit *unit, LLVMMetadataRef location, Place *place);
Text text_at(Unit *unit, Place place);
unsigned syntax_at(Unit *unit, Place place);

#endif
