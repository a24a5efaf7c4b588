/* The order of the work: mark early, count late. docs/design.md gives the reasons. */
#include "passes.h"

#include "build_ir.h"
#include "calls.h"
#include "functions.h"
#include "image.h"
#include "lineprof/abi.h"
#include "marker.h"
#include "slab.h"
#include "steps.h"
#include "survey.h"

static bool has_markers(LLVMValueRef function) {
    FOR_BLOCKS (block, function)
        FOR_INSTRUCTIONS (instruction, block)
            if (is_marker(instruction))
                return true;
    return false;
}

static bool is_optimized(LLVMValueRef function, bool optimizing) {
    return optimizing && !has_attribute(function, "optnone");
}

static void mark_function(Unit *unit, LLVMValueRef function, uint32_t index, bool optimizing) {
    survey_function(unit, function, index);
    if (unit->options.plain_counting) {
        Lowering lowering = begin_lowering(unit, function, false);
        lower_counters(&lowering);
    } else if (is_optimized(function, optimizing)) {
        mark_small_branches(unit, function);
        place_markers(unit, function, PLACE_FEWEST);
    }
}

void pass_before_inlining(Unit *unit, LLVMModuleRef module, bool optimizing) {
    unit_attach(unit, module);
    Values project = {0};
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

void pass_after_inlining(Unit *unit, LLVMModuleRef module, bool optimizing) {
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

void pass_last(Unit *unit, LLVMModuleRef module, bool optimizing) {
    unit_attach(unit, module);
    FOR_FUNCTIONS (function, module)
        if (has_markers(function))
            place_markers(unit, function, PLACE_CHEAPEST);
    if (!unit->options.counts_only)
        study_jumps(unit);
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function) || has_attribute(function, "naked"))
            continue;
        Lowering lowering = begin_lowering(unit, function, optimizing);
        lower_counters(&lowering);
        if (!unit->options.counts_only && unit->functions.count > 0)
            keep_shadow_stack(&lowering);
    }
    image_finish(unit);
}
