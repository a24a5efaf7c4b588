#include "slab.h"

#include <llvm-c/DebugInfo.h>

#include "build_ir.h"
#include "functions.h"
#include "image.h"
#include "lineprof/abi.h"

enum { FS_ADDRESS_SPACE = 257, CACHE_LINE_BYTES = 64 };

void study_threads(Unit *unit) {
    static const char *const switchers[] = {"swapcontext", "setcontext", "makecontext", "jump_fcontext"};
    for (size_t i = 0; i < COUNT_OF(switchers); i++)
        unit->switches_fibers |= LLVMGetNamedFunction(unit->module, switchers[i]) != NULL;
    /* In a static program a resolver runs before there is a thread pointer. */
    for (LLVMValueRef chosen = LLVMGetFirstGlobalIFunc(unit->module); chosen; chosen = LLVMGetNextGlobalIFunc(chosen)) {
        LLVMValueRef resolver = LLVMIsAFunction(LLVMGetGlobalIFuncResolver(chosen));
        unit->runs_early |= resolver && is_project_function(unit, resolver);
    }
}

Lowering begin_lowering(Unit *unit, LLVMValueRef function, bool optimizing) {
    return (Lowering){unit, function, optimizing && !has_attribute(function, "optnone"),
                      unit->switches_fibers || has_attribute(function, "presplitcoroutine"), NULL};
}

/* Goes on in `otherwise` if `value` is not null. */
static void branch_if_null(Unit *unit, LLVMValueRef value, LLVMBasicBlockRef slow, LLVMBasicBlockRef otherwise) {
    ir_mark_unlikely(LLVMBuildCondBr(unit->builder, LLVMBuildIsNull(unit->builder, value, ""), slow, otherwise));
}

static LLVMValueRef emit_cache_address(Unit *unit) {
    LLVMValueRef cache = image_slab_cache(unit);
    return emit_intrinsic(unit, "llvm.threadlocal.address", &unit->pointer, 1, &cache, 1);
}

static LLVMValueRef emit_table_lookup(Unit *unit, LLVMBasicBlockRef slow, LLVMBasicBlockRef rest) {
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef record = image_record(unit);
    LLVMBasicBlockRef bound = LLVMInsertBasicBlockInContext(unit->context, rest, "");
    LLVMValueRef offset =
        emit_volatile_load(unit, emit_offset(unit, record, offsetof(struct lineprof_unit, tls_offset)));
    branch_if_null(unit, offset, slow, bound);

    LLVMPositionBuilderAtEnd(builder, bound);
    LLVMTypeRef thread_pointer = LLVMPointerTypeInContext(unit->context, FS_ADDRESS_SPACE);
    LLVMValueRef table = emit_load(unit, unit->pointer, LLVMBuildIntToPtr(builder, offset, thread_pointer, ""));
    LLVMValueRef slot = emit_volatile_load(unit, emit_offset(unit, record, offsetof(struct lineprof_unit, slot)));
    return emit_load(unit, unit->pointer, LLVMBuildInBoundsGEP2(builder, unit->pointer, table, &slot, 1, ""));
}

static LLVMValueRef emit_slow_path(Unit *unit, bool cached) {
    LLVMValueRef arguments[] = {image_record(unit), cached ? emit_cache_address(unit) : LLVMConstNull(unit->pointer),
                                image_enter_function(unit)};
    return emit_assembly(unit, "leaq -128(%rsp), %rsp\n\tcall ${3:P}\n\tleaq 128(%rsp), %rsp",
                         "={r11},0,{r10},^Ws,~{flags}", unit->pointer, arguments, COUNT_OF(arguments));
}

static LLVMValueRef emit_lookup(Unit *unit, LLVMValueRef before) {
    LLVMBuilderRef builder = unit->builder;
    bool cached = !ir_is_for_library(unit->module) && !unit->runs_early;
    LLVMBasicBlockRef head = LLVMGetInstructionParent(before);
    emit_before(unit, before);
    LLVMBasicBlockRef rest = ir_split_block(before);
    LLVMBasicBlockRef slow = LLVMAppendBasicBlockInContext(unit->context, function_of(before), "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));

    LLVMPositionBuilderAtEnd(builder, head);
    LLVMValueRef slabs[2];
    slabs[0] = cached ? emit_load(unit, unit->pointer, emit_cache_address(unit)) : emit_table_lookup(unit, slow, rest);
    LLVMBasicBlockRef sources[] = {LLVMGetInsertBlock(builder), slow};
    branch_if_null(unit, slabs[0], slow, rest);

    LLVMPositionBuilderAtEnd(builder, slow);
    slabs[1] = emit_slow_path(unit, cached);
    LLVMBuildBr(builder, rest);

    LLVMPositionBuilderBefore(builder, before);
    LLVMValueRef slab = LLVMBuildPhi(builder, unit->pointer, "");
    LLVMAddIncoming(slab, slabs, sources, 2);
    return slab;
}

/* An alloca that a split leaves outside the entry block would run each time control passes it. */
static LLVMValueRef gather_allocas(LLVMValueRef function) {
    LLVMValueRef first = ir_first_insertion_point(LLVMGetEntryBasicBlock(function));
    for (LLVMValueRef instruction = first, next = NULL; instruction; instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        if (LLVMIsAAllocaInst(instruction) && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
            ir_move_before(instruction, first);
    }
    return first;
}

/* The lookup pushes most small functions over the end of a cache line, which costs more than its instructions do. */
static void start_on_cache_line(LLVMValueRef function) {
    const char *section = LLVMGetSection(function);
    if (!(section && *section) && !has_attribute(function, "optsize") && !has_attribute(function, "cold") &&
        LLVMGetAlignment(function) < CACHE_LINE_BYTES)
        LLVMSetAlignment(function, CACHE_LINE_BYTES);
}

LLVMValueRef slab_before(Lowering *lowering, LLVMValueRef instruction) {
    if (!lowering->slab) {
        if (lowering->optimizing)
            start_on_cache_line(lowering->function);
        LLVMValueRef start = gather_allocas(lowering->function);
        lowering->slab = emit_lookup(lowering->unit, lowering->changes_threads ? instruction : start);
    } else if (lowering->changes_threads) {
        lowering->slab = emit_lookup(lowering->unit, instruction);
    }
    emit_before(lowering->unit, instruction);
    return lowering->slab;
}
