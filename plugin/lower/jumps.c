#include "lower/jumps.h"

#include "ir/calls.h"

/* Whether a function makes an endless jump. The answer is first recorded as yes, so that a chain of
 * jumps which comes back to this function finds that answer. */
static bool jumps_on(Unit *unit, LLVMValueRef function) {
    uint32_t known = map_get(&unit->jumps_on, pointer_key(function));
    if (known != NONE)
        return known;
    map_set(&unit->jumps_on, pointer_key(function), true);
    FOR_FUNCTION_CODE (instruction, function)
        if (is_endless_jump(unit, instruction))
            return true;
    map_set(&unit->jumps_on, pointer_key(function), false);
    return false;
}

bool is_endless_jump(Unit *unit, LLVMValueRef instruction) {
    if (!becomes_jump(instruction))
        return false;
    LLVMValueRef callee = called_function(instruction);
    if (!callee)
        return true;
    return LLVMIsDeclaration(callee) ? !is_library_declaration(unit, callee) : jumps_on(unit, callee);
}

void study_jumps(Unit *unit) {
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            jumps_on(unit, function);
}
