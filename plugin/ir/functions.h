/* Which functions belong to the project, and which source function each one is. */
#ifndef PLUGIN_IR_FUNCTIONS_H
#define PLUGIN_IR_FUNCTIONS_H

#include "ir/unit.h"

/* Adds a function to unit->functions and returns its index, or NONE if it is library code.
 * It must be called before inlining. */
uint32_t add_function(Unit *unit, LLVMValueRef function);
/* The index in unit->functions of the source function to which code at `where` in function `index` belongs. That is
 * `index` itself, except in a default member initializer. Each of those is added as a function with no code of its own,
 * so that profmerge adds up its counts from all the constructors that run it. */
uint32_t source_function_at(Unit *unit, uint32_t index, FilePosition where);
/* Also true of library code that is compiled here, unless it has no lines or is marked to be left alone. */
bool may_be_instrumented(LLVMValueRef function);
bool is_project_function(Unit *unit, LLVMValueRef function);
/* Also true of a declaration that another unit of the project may define. */
bool may_be_project_function(Unit *unit, LLVMValueRef function);
/* The project lines inlined at an instruction, innermost first. The caller frees the list. */
Frames frames_at(Unit *unit, LLVMValueRef instruction);
Frames frames_of(Unit *unit, LLVMMetadataRef location);
Frames frames_in(Unit *unit, LLVMValueRef function, LLVMMetadataRef location); /* with none, its name's line */

int compare_positions(Position a, Position b);

#endif
