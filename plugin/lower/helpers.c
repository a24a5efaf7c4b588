#include "lower/helpers.h"

#include <stdio.h>

#include "ir/build.h"
#include "ir/calls.h"

#define PREFIX "__lineprof_helper_"

static void define_helper(Unit *unit, Helper helper, LLVMValueRef function) {
    enum { ASYNCHRONOUS_TABLES = 2 }; /* a debugger or a signal handler can unwind from any instruction */
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMSetFunctionCallConv(function, LLVMPreserveMostCallConv);
    add_attribute(unit, function, "noinline", 0);
    add_attribute(unit, function, "nounwind", 0);
    add_attribute(unit, function, "uwtable", ASYNCHRONOUS_TABLES);
    LLVMBuilderRef callers = unit->builder;
    unit->builder = LLVMCreateBuilderInContext(unit->context);
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, function, ""));
    helper.define(unit, function);
    LLVMDisposeBuilder(unit->builder);
    unit->builder = callers;
}

LLVMValueRef emit_helper_call(Unit *unit, Helper helper, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
    char name[64];
    snprintf(name, sizeof name, PREFIX "%s", helper.name);
    LLVMValueRef call = emit_call(unit, name, result, arguments, count);
    LLVMSetInstructionCallConv(call, LLVMPreserveMostCallConv);
    if (LLVMIsDeclaration(LLVMGetCalledValue(call)))
        define_helper(unit, helper, LLVMGetCalledValue(call));
    return call;
}

bool is_helper_call(LLVMValueRef instruction) {
    return starts_with(callee_name(instruction), PREFIX);
}
