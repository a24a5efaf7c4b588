/* Takes back the promises that counting breaks, before the optimizer acts on them. */
#include "build_ir.h"
#include "calls.h"
#include "functions.h"
#include "steps.h"

/* As the `memory` attribute encodes "reads and writes memory that the program cannot see". */
enum { TOUCHES_HIDDEN_MEMORY = 3 << 2 };

static bool may_hold_counters(Unit *unit, LLVMValueRef function) {
    return LLVMIsDeclaration(function) ? !is_library_declaration(unit, function) : is_project_function(unit, function);
}

/* Calls to a const or pure function are merged and dropped, even at -O0. */
static void widen_effects(Unit *unit, LLVMValueRef function_or_call, LLVMAttributeRef effects) {
    add_attribute(unit, function_or_call, "memory", LLVMGetEnumAttributeValue(effects) | TOUCHES_HIDDEN_MEMORY);
}

static void adjust_call(Unit *unit, LLVMValueRef call) {
    if (is_ordinary_call(call)) {
        LLVMValueRef callee = called_function(call);
        LLVMAttributeRef effects =
            LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind("memory"));
        if (effects && (!callee || may_hold_counters(unit, callee)))
            widen_effects(unit, call, effects);
    }
    /* Like calls on two lines would become one call on no line. */
    if (!unit->options.counts_only && (runs_other_code(call) || LLVMIsAMemIntrinsic(call)))
        add_attribute(unit, call, "nomerge", 0);
}

void adjust_attributes(Unit *unit) {
    FOR_FUNCTIONS (function, unit->module) {
        LLVMAttributeRef effects =
            LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("memory"));
        if (effects && may_hold_counters(unit, function))
            widen_effects(unit, function, effects);
        FOR_BLOCKS (block, function)
            FOR_INSTRUCTIONS (instruction, block)
                if (is_call(instruction))
                    adjust_call(unit, instruction);
    }
}
