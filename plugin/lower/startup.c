#include "lower/startup.h"

#include <string.h>

#include "ir/build.h"

/* The resolvers that Clang writes for target_clones are named so, and call no project code. */
static bool is_generated_resolver(LLVMValueRef resolver) {
    return strstr(value_name(resolver), ".resolver") != NULL;
}

static bool has_resolver(LLVMModuleRef module) {
    for (LLVMValueRef chosen = LLVMGetFirstGlobalIFunc(module); chosen; chosen = LLVMGetNextGlobalIFunc(chosen))
        if (!is_generated_resolver(LLVMGetGlobalIFuncResolver(chosen)))
            return true;
    return false;
}

static bool defines_entry_point(LLVMModuleRef module) {
    size_t size = 0;
    LLVMValueRef entry = LLVMGetNamedFunction(module, "_start");
    const char *assembly = LLVMGetModuleInlineAsm(module, &size);
    return (entry && !LLVMIsDeclaration(entry)) || memmem(assembly, size, "_start:", strlen("_start:"));
}

static bool enters_kernel(const Unit *unit, LLVMValueRef instruction) {
    LLVMValueRef code = LLVMIsACallInst(instruction) ? LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) : NULL;
    size_t size = 0;
    const char *text = code ? LLVMGetInlineAsmAsmString(code, &size) : "";
    return memmem(text, size, unit->target->system_call, strlen(unit->target->system_call)) != NULL;
}

static bool makes_own_system_calls(const Unit *unit) {
    FOR_FUNCTIONS (function, unit->module)
        FOR_FUNCTION_CODE (instruction, function)
            if (enters_kernel(unit, instruction))
                return true;
    return false;
}

bool unit_may_run_early(Unit *unit) {
    return has_resolver(unit->module) || defines_entry_point(unit->module) ||
           strstr(host_compiler(unit->host).flags, "-ffreestanding") || makes_own_system_calls(unit);
}

static bool may_return(LLVMValueRef function) {
    FOR_BLOCKS (block, function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            return true;
    return false;
}

/* A `_start` in an assembly file calls `main`, or a function that never returns. Neither is entered often. */
bool may_start_program(LLVMValueRef function) {
    return LLVMGetLinkage(function) == LLVMExternalLinkage &&
           (strcmp(value_name(function), "main") == 0 || !may_return(function));
}
