/* The build defines PROCESSORS as one PROCESSOR(NAME) for each processor. */
#include "target/target.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char unsupported_target_message[] =
    "only " PROCESSOR_TITLES " Linux is supported; build for other targets without -fplugin";

#define PROCESSOR(name) extern const Target name##_target;
PROCESSORS
#undef PROCESSOR

const Target *target_named(const char *processor) {
#define PROCESSOR(name)                \
    if (strcmp(processor, #name) == 0) \
        return &name##_target;
    PROCESSORS
    return NULL;
}

LLVMValueRef target_adapt_assembly(const Target *target, const char *flags, LLVMValueRef code) {
    if (!target->other_syntax.flag || !strstr(flags, target->other_syntax.flag))
        return code;
    size_t size = 0, constraints_size = 0;
    const char *text = LLVMGetInlineAsmAsmString(code, &size);
    const char *constraints = LLVMGetInlineAsmConstraintString(code, &constraints_size);
    char *wrapped = NULL;
    int length = asprintf(&wrapped, "%s\n\t%.*s\n\t%s", target->other_syntax.leave, (int)size, text,
                          target->other_syntax.resume);
    if (length < 0)
        abort();
    LLVMValueRef adapted =
        LLVMGetInlineAsm(LLVMGetInlineAsmFunctionType(code), wrapped, (size_t)length, constraints, constraints_size,
                         LLVMGetInlineAsmHasSideEffects(code), false, LLVMGetInlineAsmDialect(code), false);
    free(wrapped);
    return adapted;
}
