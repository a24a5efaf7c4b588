#include "lower/slab.h"

#include <llvm-c/DebugInfo.h>

#include "describe/globals.h"
#include "describe/stub.h"
#include "ir/build.h"
#include "lineprof/abi.h"
#include "lower/startup.h"

void study_threads(Unit *unit) {
    static const char *const switchers[] = {"swapcontext", "setcontext", "makecontext", "jump_fcontext"};
    for (size_t i = 0; i < COUNT_OF(switchers); i++)
        unit->switches_fibers |= LLVMGetNamedFunction(unit->module, switchers[i]) != NULL;
    unit->runs_early = unit_may_run_early(unit);
}

bool takes_slab(const Unit *unit, LLVMValueRef function) {
    return map_get(&unit->takes_slab, pointer_key(function)) != NONE;
}

Lowering begin_lowering(Unit *unit, LLVMValueRef function, bool optimizing) {
    return (Lowering){unit, function, optimizing, unit->switches_fibers || has_attribute(function, "presplitcoroutine"),
                      NULL};
}

static void branch_if_null(Unit *unit, LLVMValueRef value, LLVMBasicBlockRef slow, LLVMBasicBlockRef otherwise) {
    ir_set_unlikely(LLVMBuildCondBr(unit->builder, LLVMBuildIsNull(unit->builder, value, ""), slow, otherwise));
}

static LLVMValueRef emit_cache_address(Unit *unit) {
    LLVMValueRef cache = global_slab_cache(unit);
    return emit_intrinsic(unit, "llvm.threadlocal.address", &unit->pointer, 1, &cache, 1);
}

static LLVMValueRef emit_table_lookup(Unit *unit, LLVMBasicBlockRef slow, LLVMBasicBlockRef rest) {
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef record = global_record(unit);
    LLVMBasicBlockRef bound = LLVMInsertBasicBlockInContext(unit->context, rest, "");
    LLVMValueRef offset =
        emit_volatile_load(unit, emit_offset(unit, record, offsetof(struct lineprof_unit, tls_offset)));
    branch_if_null(unit, offset, slow, bound);

    LLVMPositionBuilderAtEnd(builder, bound);
    LLVMValueRef table = emit_load(unit, unit->pointer, unit->target->emit_thread_address(builder, offset));
    LLVMValueRef slot = emit_volatile_load(unit, emit_offset(unit, record, offsetof(struct lineprof_unit, slot)));
    return emit_load(unit, unit->pointer, LLVMBuildInBoundsGEP2(builder, unit->pointer, table, &slot, 1, ""));
}

/* This is assembly, so that the back end sees no call: a leaf function stays a leaf and saves no registers. */
static LLVMValueRef emit_slow_path(Unit *unit, bool cached) {
    LLVMValueRef arguments[] = {global_record(unit), cached ? emit_cache_address(unit) : LLVMConstNull(unit->pointer),
                                stub_enter_function(unit)};
    return emit_assembly(unit, unit->target->call_enter, unit->pointer, arguments, COUNT_OF(arguments));
}

static LLVMValueRef emit_lookup(Unit *unit, LLVMValueRef before, bool is_first) {
    LLVMBuilderRef builder = unit->builder;
    bool cached =
        !ir_is_for_library(unit->module) && !unit->runs_early && !(is_first && may_start_program(function_of(before)));
    LLVMBasicBlockRef rest = split_before(unit, before);
    LLVMBasicBlockRef slow = LLVMAppendBasicBlockInContext(unit->context, function_of(before), "");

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

/* Moves the allocas of the entry block to its top, and returns the instruction after them. The lookup
 * splits the block there, and an alloca outside the entry block would take stack space at run time. */
static LLVMValueRef gather_allocas(LLVMValueRef function) {
    LLVMValueRef first = ir_first_insertion_point(LLVMGetEntryBasicBlock(function));
    for (LLVMValueRef instruction = first, next = NULL; instruction; instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        if (LLVMIsAAllocaInst(instruction) && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
            ir_move_before(instruction, first);
    }
    return first;
}

/* With the lookup added, most small functions would straddle two cache lines. That costs more time than
 * the lookup's own instructions, and starting on a cache line avoids it. */
static void start_on_cache_line(LLVMValueRef function, unsigned line_bytes) {
    const char *section = LLVMGetSection(function);
    if (!(section && *section) && !has_attribute(function, "optsize") && !has_attribute(function, "cold") &&
        LLVMGetAlignment(function) < line_bytes)
        LLVMSetAlignment(function, line_bytes);
}

LLVMValueRef slab_before(Lowering *lowering, LLVMValueRef instruction) {
    if (!lowering->slab) {
        if (lowering->optimizing)
            start_on_cache_line(lowering->function, lowering->unit->target->cache_line_bytes);
        LLVMValueRef start = gather_allocas(lowering->function);
        lowering->slab = takes_slab(lowering->unit, lowering->function)
                             ? LLVMGetLastParam(lowering->function)
                             : emit_lookup(lowering->unit, lowering->changes_threads ? instruction : start, true);
    } else if (lowering->changes_threads) {
        lowering->slab = emit_lookup(lowering->unit, instruction, false);
    }
    emit_before(lowering->unit, instruction);
    return lowering->slab;
}
