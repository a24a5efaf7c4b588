/* Changes the attributes that would let the optimizer drop or merge calls that we measure. */
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "mark/mark.h"

/* LLVM merges and drops calls to a const or pure function, even at -O0. Such a function now updates
 * counters, so its attribute must say that it writes memory. */
static void widen_effects(Unit *unit, LLVMValueRef function_or_call, LLVMAttributeRef effects) {
    add_attribute(unit, function_or_call, "memory", LLVMGetEnumAttributeValue(effects) | TOUCHES_HIDDEN_MEMORY);
}

static void adjust_call(Unit *unit, LLVMValueRef call) {
    if (is_ordinary_call(call)) {
        LLVMValueRef callee = called_function(call);
        LLVMAttributeRef effects =
            LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind("memory"));
        if (effects && (!callee || may_be_project_function(unit, callee)))
            widen_effects(unit, call, effects);
    }
    /* Otherwise the optimizer could merge equal calls on two lines into one call that has no line. */
    if (records_cost(unit) && (runs_other_code(unit, call) || LLVMIsAMemIntrinsic(call)))
        add_attribute(unit, call, "nomerge", 0);
}

void adjust_attributes(Unit *unit) {
    FOR_FUNCTIONS (function, unit->module) {
        LLVMAttributeRef effects =
            LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("memory"));
        if (effects && may_be_project_function(unit, function))
            widen_effects(unit, function, effects);
        FOR_FUNCTION_CODE (instruction, function)
            if (is_call(instruction))
                adjust_call(unit, instruction);
    }
}
