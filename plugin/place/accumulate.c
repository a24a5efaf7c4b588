/* Takes markers out of a stretch of code, by adding up their amounts in local variables. */
#include "ir/build.h"
#include "ir/marker.h"
#include "ir/sums.h"
#include "place/steps.h"

void add_to_local(Unit *unit, LLVMValueRef marker, LLVMValueRef local) {
    emit_before(unit, marker);
    LLVMBuildStore(unit->builder, emit_added(unit, emit_local(unit, local), marker), local);
    LLVMInstructionEraseFromParent(marker);
}

void accumulate(Unit *unit, const Values *markers, LLVMValueRef start, const Values *ends, Values *locals) {
    FOR_EACH (const LLVMValueRef, marker, *markers) {
        LLVMValueRef sum = new_local(unit, function_of(start), unit->i64);
        LIST_ADD(*locals, sum);
        emit_before(unit, start);
        LLVMBuildStore(unit->builder, constant(unit, 0), sum);
        FOR_EACH (const LLVMValueRef, end, *ends) {
            emit_before(unit, *end);
            add_marker(unit, *end, marker_tally(*marker), emit_local(unit, sum));
        }
        add_to_local(unit, *marker, sum);
    }
}
