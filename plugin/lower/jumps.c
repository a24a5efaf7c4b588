#include "lower/jumps.h"

#include "ir/build.h"
#include "ir/calls.h"
#include "ir/tails.h"

static bool is_tail_call(LLVMValueRef instruction) {
    Tail tail;
    return instruction && (is_must_tail(instruction) || would_be_jump(instruction, &tail));
}

/* Whether a function makes an endless jump. The answer is first recorded as yes, so that a chain of
 * jumps which comes back to this function finds that answer. */
static bool jumps_on(Unit *unit, LLVMValueRef function) {
    uint32_t known = map_get(&unit->jumps_on, pointer_key(function));
    if (known != NONE)
        return known;
    map_set(&unit->jumps_on, pointer_key(function), true);
    FOR_BLOCKS (block, function) {
        LLVMValueRef call = last_ordinary_call(block);
        if (is_tail_call(call) && is_endless_jump(unit, call))
            return true;
    }
    map_set(&unit->jumps_on, pointer_key(function), false);
    return false;
}

bool is_endless_jump(Unit *unit, LLVMValueRef call) {
    LLVMValueRef callee = called_function(call);
    if (!callee || LLVMGetLinkage(callee) == LLVMWeakAnyLinkage) /* the linker may choose another definition */
        return true;
    return LLVMIsDeclaration(callee) ? !is_library_declaration(unit, callee) : jumps_on(unit, callee);
}

static bool has_jumping_user(LLVMValueRef function) {
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMIsAInstruction(LLVMGetUser(use));
        if (!call || !is_call(call) || !is_callee_use(call, use) || is_tail_call(call))
            return true;
    }
    return false;
}

bool may_be_jumped_to(const Unit *unit, LLVMValueRef function) {
    return map_get(&unit->jumped_to, pointer_key(function)) == true;
}

void study_jumps(Unit *unit) {
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function) && jumps_on(unit, function))
            map_set(&unit->jumped_to, pointer_key(function),
                    LLVMGetLinkage(function) != LLVMInternalLinkage || has_jumping_user(function));
}
