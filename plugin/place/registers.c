/* An inner loop without calls counts in registers and adds the result as it ends. The optimizer
 * can then work the result out from the trip count, and vectorize or delete the loop as before.
 * A loop that may run for ever keeps storing as it goes, or a kill would lose all its passes. */
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/marker.h"
#include "place/place.h"

/* Beyond this, the sums would be spilled to the stack, and each exit would have many to add. */
enum { MOST_SUMS = 6 };

typedef struct {
    Unit *unit;
    Values markers, locals;
} Promoter;

void accumulate(Unit *unit, const Values *markers, LLVMValueRef start, const Values *ends, Values *locals) {
    FOR_EACH (const LLVMValueRef, marker, *markers) {
        LLVMValueRef sum = new_local(unit, function_of(start), unit->i64);
        LIST_ADD(*locals, sum);
        emit_before(unit, start);
        LLVMBuildStore(unit->builder, constant(unit, 0), sum);

        emit_before(unit, *marker);
        LLVMValueRef so_far = LLVMBuildLoad2(unit->builder, unit->i64, sum, "");
        LLVMBuildStore(unit->builder, LLVMBuildAdd(unit->builder, so_far, emit_wide_amount(unit, *marker), ""), sum);

        FOR_EACH (const LLVMValueRef, end, *ends) {
            emit_before(unit, *end);
            add_marker(unit, *end, marker_tally(*marker), LLVMBuildLoad2(unit->builder, unit->i64, sum, ""));
        }
        LLVMInstructionEraseFromParent(*marker);
    }
}

static bool is_wanted(void *context, const InnerLoop *loop) {
    Promoter *promoter = context;
    promoter->markers.count = 0;
    for (size_t i = 0; i < loop->block_count; i++)
        FOR_INSTRUCTIONS (instruction, loop->blocks[i]) {
            if (may_leave(promoter->unit, instruction))
                return false;
            if (is_marker(instruction))
                LIST_ADD(promoter->markers, instruction);
        }
    return promoter->markers.count > 0 && promoter->markers.count <= MOST_SUMS;
}

static void promote(void *context, const InnerLoop *loop) {
    Promoter *promoter = context;
    if (!is_wanted(context, loop)) /* giving it a preheader may have split it into two loops */
        return;
    Values ends = {0};
    for (size_t i = 0; i < loop->exit_count; i++)
        LIST_ADD(ends, ir_first_insertion_point(loop->exits[i]));
    accumulate(promoter->unit, &promoter->markers, LLVMGetBasicBlockTerminator(loop->preheader), &ends,
               &promoter->locals);
    free((void *)ends.items);
}

void count_loops_in_registers(Unit *unit, LLVMValueRef function) {
    Promoter promoter = {.unit = unit};
    host_visit_bounded_loops(unit->host, function, is_wanted, promote, &promoter);
    if (promoter.locals.count > 0) {
        ir_promote_allocas(promoter.locals.items, promoter.locals.count);
        host_simplify_loops(unit->host, function);
    }
    free((void *)promoter.markers.items);
    free((void *)promoter.locals.items);
}
