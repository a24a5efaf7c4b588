/* Hooks the allocators that the program defines itself. Calls to those never pass through the
 * dynamic linker, where the runtime hooks the others. */
#include <string.h>

#include "ir/build.h"
#include "ir/calls.h"
#include "lineprof/abi.h"
#include "mark/mark.h"

typedef enum { ALLOCATES, ALLOCATES_THROUGH_POINTER, RESIZES, FREES } Action;

typedef struct {
    const char *name;
    const char *parameters; /* p is a pointer, s a factor of the size, and n another number */
    Action action;
} Allocator;

static const Allocator allocators[] = {
    {"malloc", "s", ALLOCATES},
    {"calloc", "ss", ALLOCATES},
    {"valloc", "s", ALLOCATES},
    {"pvalloc", "s", ALLOCATES},
    {"memalign", "ns", ALLOCATES},
    {"aligned_alloc", "ns", ALLOCATES},
    {"posix_memalign", "pns", ALLOCATES_THROUGH_POINTER},
    {"realloc", "ps", RESIZES},
    {"reallocarray", "pss", RESIZES},
    {"free", "p", FREES},
    /* The forms of operator new and operator delete; the array forms have `a` for `w` or `l`. */
    {"_Znwm", "s", ALLOCATES},
    {"_ZnwmRKSt9nothrow_t", "sp", ALLOCATES},
    {"_ZnwmSt11align_val_t", "sn", ALLOCATES},
    {"_ZnwmSt11align_val_tRKSt9nothrow_t", "snp", ALLOCATES},
    {"_ZdlPv", "p", FREES},
    {"_ZdlPvm", "pn", FREES},
    {"_ZdlPvRKSt9nothrow_t", "pp", FREES},
    {"_ZdlPvSt11align_val_t", "pn", FREES},
    {"_ZdlPvmSt11align_val_t", "pnn", FREES},
    {"_ZdlPvSt11align_val_tRKSt9nothrow_t", "pnp", FREES},
};

static bool has_name(const Allocator *allocator, const char *name) {
    bool array_form = starts_with(name, "_Zna") || starts_with(name, "_Zda");
    return array_form ? strncmp(name, allocator->name, 3) == 0 && strcmp(name + 4, allocator->name + 4) == 0
                      : strcmp(name, allocator->name) == 0;
}

static bool has_signature(Unit *unit, const Allocator *allocator, LLVMValueRef function) {
    if (LLVMCountParams(function) != strlen(allocator->parameters))
        return false;
    for (unsigned i = 0; allocator->parameters[i]; i++)
        if (LLVMTypeOf(LLVMGetParam(function, i)) != (allocator->parameters[i] == 'p' ? unit->pointer : unit->i64))
            return false;
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    return allocator->action == FREES ||
           result == (allocator->action == ALLOCATES_THROUGH_POINTER ? unit->i32 : unit->pointer);
}

static const Allocator *find_allocator(Unit *unit, LLVMValueRef function) {
    if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMInternalLinkage ||
        LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage || has_attribute(function, "naked"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(allocators); i++)
        if (has_name(&allocators[i], value_name(function)) && has_signature(unit, &allocators[i], function))
            return &allocators[i];
    return NULL;
}

static void emit_free(Unit *unit, LLVMValueRef block) {
    emit_call(unit, "__lineprof_own_free", LLVMVoidTypeInContext(unit->context), &block, 1);
}

static void hook_return(Unit *unit, const Allocator *allocator, LLVMValueRef exit) {
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef function = function_of(exit), first = LLVMGetParam(function, 0);
    LLVMValueRef block = LLVMGetOperand(exit, 0), size = constant(unit, 1), null = LLVMConstNull(unit->pointer);
    emit_before(unit, exit);
    for (unsigned i = 0; allocator->parameters[i]; i++)
        if (allocator->parameters[i] == 's')
            size = LLVMBuildMul(builder, size, LLVMGetParam(function, i), "");
    if (allocator->action == ALLOCATES_THROUGH_POINTER)
        block = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, block, ""), emit_load(unit, unit->pointer, first),
                                null, "");
    if (allocator->action == RESIZES) {
        LLVMValueRef gone =
            LLVMBuildOr(builder, LLVMBuildIsNotNull(builder, block, ""), LLVMBuildIsNull(builder, size, ""), "");
        emit_free(unit, LLVMBuildSelect(builder, gone, first, null, ""));
    }
    LLVMValueRef arguments[] = {block, size};
    emit_call(unit, "__lineprof_own_alloc", LLVMVoidTypeInContext(unit->context), arguments, 2);
}

static void hook(Unit *unit, const Allocator *allocator, LLVMValueRef function) {
    /* A block is charged to the line that called the allocator. The shadow stack names that line only
     * if the call remains, so the allocator must not be inlined. */
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("alwaysinline"));
    add_attribute(unit, function, "noinline", 0);
    if (allocator->action == FREES) {
        emit_before(unit, ir_first_insertion_point(LLVMGetEntryBasicBlock(function)));
        emit_free(unit, LLVMGetParam(function, 0));
        return;
    }
    FOR_BLOCKS (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAReturnInst(last) && !follows_must_tail(last))
            hook_return(unit, allocator, last);
    }
}

void hook_allocators(Unit *unit) {
    FOR_FUNCTIONS (function, unit->module) {
        const Allocator *allocator = find_allocator(unit, function);
        if (!allocator)
            continue;
        hook(unit, allocator, function);
        if (strcmp(allocator->name, "malloc") == 0)
            unit->flags |= LINEPROF_UNIT_DEFINES_MALLOC;
    }
}
