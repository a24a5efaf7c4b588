/* Which functions belong to the project, and which source function each one is. */
#ifndef PLUGIN_FUNCTIONS_H
#define PLUGIN_FUNCTIONS_H

#include "unit.h"

/* Before inlining. Gives the new index, or NONE for library code. */
uint32_t add_function(Unit *unit, LLVMValueRef function);
bool is_project_function(Unit *unit, LLVMValueRef function);
/* The project lines inlined at an instruction, innermost first. The caller frees the list. */
Frames frames_at(Unit *unit, LLVMValueRef instruction);

int compare_positions(Position a, Position b);

#endif
