/* Turns each marker into `slab->counters[N] += AMOUNT`.
 *
 * The update is volatile, so it is in memory when the process is killed, and it becomes one
 * instruction, so a signal handler cannot come between its read and its write. */
#include "build_ir.h"
#include "lineprof/abi.h"
#include "marker.h"
#include "slab.h"

static void lower_marker(Lowering *lowering, LLVMValueRef marker) {
    Unit *unit = lowering->unit;
    FigureDefinition *figure = &unit->figures.items[marker_figure(marker)];
    if (figure->counter == NONE)
        figure->counter = unit->counter_count++;
    size_t offset = offsetof(struct lineprof_slab, counters) + figure->counter * sizeof(uint64_t);
    LLVMValueRef slab = slab_before(lowering, marker), amount = emit_wide_amount(unit, marker);
    if (lowering->optimizing) {
        LLVMValueRef counter = emit_offset(unit, slab, offset);
        emit_volatile_store(unit, LLVMBuildAdd(unit->builder, emit_volatile_load(unit, counter), amount, ""), counter);
    } else { /* without optimization the back end would keep the three steps apart */
        LLVMValueRef operands[] = {amount, constant(unit, offset), slab};
        emit_assembly(unit, "addq $0, ${1:c}($2)", "er,i,r,~{flags}", LLVMVoidTypeInContext(unit->context), operands,
                      COUNT_OF(operands));
    }
    LLVMInstructionEraseFromParent(marker);
}

void lower_counters(Lowering *lowering) {
    Values markers = find_markers(lowering->function);
    FOR_EACH (LLVMValueRef, marker, markers)
        lower_marker(lowering, *marker);
    free((void *)markers.items);
}
