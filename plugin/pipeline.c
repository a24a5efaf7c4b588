/* The passes, and the order of their steps. docs/design.md gives the reasons for it.
 * To see the IR after a pass, compile with -mllvm -print-after=lineprof-mark, -place or -lower. */
#include "describe/globals.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "ir/marker.h"
#include "lineprof/abi.h"
#include "lower/jumps.h"
#include "lower/lower.h"
#include "mark/mark.h"
#include "place/place.h"
#include "weigh/weigh.h"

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
    if (!records_counts(unit))
        return;
    if (unit->options.plain_counting) {
        Lowering lowering = begin_lowering(unit, function, false);
        lower_counters(&lowering);
    } else if (is_optimized(function, optimizing)) {
        mark_small_branches(unit, function);
        place_markers(unit, function, PLACE_FEWEST);
    }
}

bool unit_marks_early(const Unit *unit) {
    return records_counts(unit);
}

bool pass_mark(Unit *unit, LLVMModuleRef module, bool optimizing) {
    unit_attach(unit, module);
    Values project = {0};
    assert(unit->functions.count == 0); /* this pass runs once, so `project` is in the order of unit->functions */
    FOR_FUNCTIONS (function, module)
        if (add_function(unit, function) != NONE)
            LIST_ADD(project, function);
    study_threads(unit);
    if (records_counts(unit))
        adjust_attributes(unit);
    for (uint32_t i = 0; i < project.count; i++)
        mark_function(unit, project.items[i], i, optimizing);
    free((void *)project.items);
    if (records_cost(unit))
        hook_allocators(unit);
    return true;
}

bool pass_place(Unit *unit, LLVMModuleRef module, bool optimizing) {
    if (!records_counts(unit))
        return false;
    unit_attach(unit, module);
    FOR_FUNCTIONS (function, module) {
        if (records_cost(unit))
            mark_copies(unit, function);
        if (is_optimized(function, optimizing) && has_markers(function)) {
            straighten_tails(unit, function);
            restore_tail_recursion(unit, function);
            remove_empty_loops(unit, function);
            prepare_vector_loops(unit, function);
        }
    }
    return true;
}

bool before_vectorizer(Unit *unit, LLVMValueRef function) {
    return records_counts(unit) && markers_to_probes(unit, function);
}

bool after_vectorizer(Unit *unit, LLVMValueRef function) {
    return records_counts(unit) && probes_to_markers(unit, function);
}

static uint32_t unit_flags(const Unit *unit) {
    /* Plain counting adds its counters so early that they would be taken for the program's own instructions. */
    bool has_instructions = records_cost(unit) && !(unit->options.plain_counting && records_counts(unit));
    return (records_cost(unit) ? LINEPROF_UNIT_FULL : 0) | (records_counts(unit) ? 0 : LINEPROF_UNIT_NO_COUNTS) |
           (has_instructions ? LINEPROF_UNIT_INSTRUCTIONS : 0);
}

static bool gets_instructions(const Unit *unit) {
    return unit->flags & LINEPROF_UNIT_INSTRUCTIONS && unit->functions.count > 0;
}

static bool is_weighed_by_ir(const Unit *unit, LLVMValueRef function) {
    return gets_instructions(unit) && !unit->is_weighed && may_be_instrumented(function);
}

/* The optimized functions that will have counters, and so will have their slab at hand. */
static Map find_counting_functions(Unit *unit, bool optimizing) {
    Map counting = {0};
    FOR_FUNCTIONS (function, unit->module)
        if (is_optimized(function, optimizing) && !unit->options.plain_counting &&
            (is_weighed_by_ir(unit, function) || has_markers(function)))
            map_set(&counting, pointer_key(function), true);
    return counting;
}

/* The last placement. Plain counting in mode=cost skips it, and so leaves each block a counter of its own. */
static void place_for_good(Unit *unit, LLVMValueRef function, bool optimizing) {
    Weights weights = is_weighed_by_ir(unit, function) ? weigh_ir(unit, function) : (Weights){0};
    RegisterLoops loops = {0};
    if (has_markers(function) && !(unit->options.plain_counting && !records_counts(unit))) {
        if (is_optimized(function, optimizing))
            loops = choose_register_loops(unit, function);
        place_markers(unit, function, PLACE_CHEAPEST);
    }
    note_burdens(unit, function, &weights);
    count_in_registers(unit, &loops);
}

static void settle_markers(Unit *unit, bool optimizing) {
    Map counting = find_counting_functions(unit, optimizing);
    Values local = {0};
    FOR_FUNCTIONS (function, unit->module)
        if (map_get(&counting, pointer_key(function)) != NONE && is_only_called_by(function, &counting))
            LIST_ADD(local, function);
    FOR_EACH (LLVMValueRef, function, local)
        count_entries_at_calls(unit, *function);
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            place_for_good(unit, function, optimizing);
    take_slabs_from_callers(unit, &local);
    free((void *)local.items);
    map_free(&counting);
}

bool pass_lower(Unit *unit, LLVMModuleRef module, bool optimizing) {
    unit_attach(unit, module);
    unit->flags |= unit_flags(unit);
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function) && is_optimized(function, optimizing))
            host_find_tail_calls(unit->host, function);
    if (!records_counts(unit)) { /* these steps have waited for the optimizer */
        unit->is_weighed = gets_instructions(unit) && weigh_machine_code(unit);
        adjust_attributes(unit);
        FOR_FUNCTIONS (function, module)
            mark_copies(unit, function);
    }
    settle_markers(unit, optimizing);
    study_jumps(unit);
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function) || has_attribute(function, "naked"))
            continue;
        Lowering lowering = begin_lowering(unit, function, is_optimized(function, optimizing));
        keep_chains(&lowering);
        lower_counters(&lowering);
        hand_slab_to_callees(&lowering);
        if (records_cost(unit) && unit->functions.count > 0)
            keep_shadow_stack(&lowering);
        cut_long_blocks(&lowering);
    }
    add_description_and_stub(unit);
    return true;
}
