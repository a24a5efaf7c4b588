/* Turns each marker into `slab->counters[N] += AMOUNT`.
 *
 * The update is volatile, so it is in memory when the process is killed, and it becomes one
 * instruction, so a signal handler cannot come between its read and its write. */
#include "ir/build.h"
#include "ir/marker.h"
#include "lineprof/abi.h"
#include "lower/lower.h"

static void lower_marker(Lowering *lowering, LLVMValueRef marker) {
    Unit *unit = lowering->unit;
    TallyDefinition *tally = &unit->tallies.items[marker_tally(marker)];
    if (tally->counter == NONE)
        tally->counter = unit->counter_count++;
    size_t offset = offsetof(struct lineprof_slab, counters) + tally->counter * sizeof(uint64_t);
    LLVMValueRef slab = slab_before(lowering, marker), amount = emit_wide_amount(unit, marker);
    if (lowering->optimizing && unit->target->fuses_addition) {
        LLVMValueRef counter = emit_offset(unit, slab, offset);
        emit_volatile_store(unit, LLVMBuildAdd(unit->builder, emit_volatile_load(unit, counter), amount, ""), counter);
    } else { /* the back end would make three instructions of the above */
        LLVMValueRef operands[] = {amount, constant(unit, offset), slab};
        emit_assembly(unit, unit->target->add_to_counter, LLVMVoidTypeInContext(unit->context), operands,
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
