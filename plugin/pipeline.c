/* The three passes, and the order of their steps. docs/design.md gives the reasons for it.
 * To see the IR after a pass, compile with -mllvm -print-after=lineprof-mark, -place or -lower. */
#include "describe/globals.h"
#include "ir/build.h"
#include "ir/functions.h"
#include "ir/marker.h"
#include "lineprof/abi.h"
#include "lower/jumps.h"
#include "lower/lower.h"
#include "mark/mark.h"
#include "place/place.h"

static bool has_markers(LLVMValueRef function) {
    FOR_FUNCTION_CODE (instruction, function)
        if (is_marker(instruction))
            return true;
    return false;
}

static bool is_optimized(LLVMValueRef function, bool optimizing) {
    return optimizing && !has_attribute(function, "optnone");
}

static void mark_function(Unit *unit, LLVMValueRef function, uint32_t index, bool optimizing) {
    mark_pieces(unit, function, index);
    if (unit->options.plain_counting) {
        Lowering lowering = begin_lowering(unit, function, false);
        lower_counters(&lowering);
    } else if (is_optimized(function, optimizing)) {
        mark_small_branches(unit, function);
        place_markers(unit, function, PLACE_FEWEST);
    }
}

void pass_mark(Unit *unit, LLVMModuleRef module, bool optimizing) {
    unit_attach(unit, module);
    Values project = {0};
    assert(unit->functions.count == 0); /* this pass runs once, so `project` is in the order of unit->functions */
    FOR_FUNCTIONS (function, module)
        if (add_function(unit, function) != NONE)
            LIST_ADD(project, function);
    study_threads(unit);
    adjust_attributes(unit);
    for (uint32_t i = 0; i < project.count; i++)
        mark_function(unit, project.items[i], i, optimizing);
    free((void *)project.items);
    if (!unit->options.counts_only) {
        unit->flags |= LINEPROF_UNIT_FULL;
        hook_allocators(unit);
    }
}

void pass_place(Unit *unit, LLVMModuleRef module, bool optimizing) {
    unit_attach(unit, module);
    FOR_FUNCTIONS (function, module) {
        if (!unit->options.counts_only)
            mark_copies(unit, function);
        if (is_optimized(function, optimizing) && has_markers(function)) {
            restore_tail_recursion(unit, function);
            place_markers(unit, function, PLACE_CHEAPEST);
            count_loops_in_registers(unit, function);
        }
    }
}

void pass_lower(Unit *unit, LLVMModuleRef module, bool optimizing) {
    unit_attach(unit, module);
    /* Unrolling and vectorizing have copied markers since the last placement. */
    FOR_FUNCTIONS (function, module)
        if (has_markers(function))
            place_markers(unit, function, PLACE_CHEAPEST);
    if (!unit->options.counts_only)
        study_jumps(unit);
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function) || has_attribute(function, "naked"))
            continue;
        Lowering lowering = begin_lowering(unit, function, is_optimized(function, optimizing));
        lower_counters(&lowering);
        if (!unit->options.counts_only && unit->functions.count > 0)
            keep_shadow_stack(&lowering);
    }
    add_description_and_stub(unit);
}
