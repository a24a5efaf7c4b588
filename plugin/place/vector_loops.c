/* A marker in a branch of a loop keeps that branch, and with it the loop's scalar form. Where the optimizer would have
 * removed the branches, the marker moves to the end of the pass, with the condition for reaching it as its amount:
 *
 *     if (a) { if (b) { mark(T, 1); ... } }    ->    if (a) { if (b) { ... } }  mark(T, a && b);
 *
 * To learn what the optimizer would have done, it is run on a copy of the loop that has no markers. If it vectorizes
 * the copy and not the loop itself, reports say that counting has slowed the loop. */
#include "ir/build.h"
#include "ir/inner_loops.h"
#include "ir/marker.h"
#include "ir/source_loops.h"
#include "place/place.h"

enum { LARGEST_LOOP = 400, MOST_CASES = 16 };

typedef enum { KEEPS_ITS_FORM, LOSES_ITS_BRANCHES, IS_VECTORIZED_OR_REMOVED } Fate;

typedef struct {
    Unit *unit;
    Values locals, switches;
    Tally first_new; /* the tallies from this one on count the passes of loops that should be vectorized */
} Mover;

/* A countable loop that only counts its passes needs no trial, as probes.c gets that past the vectorizer. */
static bool needs_trial(void *context, const InnerLoop *loop) {
    Unit *unit = ((Mover *)context)->unit;
    LoopContents contents = loop_contents(unit, loop);
    if (contents.markers == 0 || contents.is_observed || contents.size > LARGEST_LOOP)
        return false;
    if (!loop->header)
        return true;
    if (!loop->leaves_at_latch) /* its markers cannot move, but reports must know what it has lost */
        return !contents.writes && ir_may_vectorize_searches();
    return loop->block_count > 1 || contents.variable_markers > 0 || !loop->countable;
}

static bool is_small_switch(LLVMValueRef last) {
    return LLVMIsASwitchInst(last) && LLVMGetNumSuccessors(last) <= 1 + MOST_CASES;
}

static bool cases_go_one_way(LLVMValueRef choice) {
    for (unsigned i = 2; i < LLVMGetNumSuccessors(choice); i++) /* the default comes first */
        if (LLVMGetSuccessor(choice, i) != LLVMGetSuccessor(choice, 1))
            return false;
    return true;
}

/* Frees the list. */
static void turn_into_branches(Values *switches) {
    FOR_EACH (LLVMValueRef, choice, *switches)
        ir_switch_to_branches(*choice);
    free((void *)switches->items);
}

/* While a marker kept it a branch, `if (c == ' ' || c == '-')` has become a switch, of which the optimizer makes no
 * select. So it is turned back. */
static void remove_branches(Unit *unit, LLVMValueRef function) {
    host_simplify_branches(unit->host, function);
    Values switches = {0};
    FOR_BLOCKS (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (is_small_switch(last) && cases_go_one_way(last) && host_is_in_inner_loop(unit->host, block))
            LIST_ADD(switches, last);
    }
    turn_into_branches(&switches);
    if (switches.count > 0)
        host_simplify_branches(unit->host, function);
}

static unsigned vector_code_in(LLVMValueRef function) {
    unsigned count = 0;
    FOR_BLOCKS (block, function)
        count += count_vector_code(block);
    return count;
}

static Fate fate_without_markers(Unit *unit, const InnerLoop *loop) {
    LoopCopy copy = host_copy_loop(unit->host, loop);
    Values markers = find_markers(copy.function);
    FOR_EACH (LLVMValueRef, marker, markers)
        LLVMInstructionEraseFromParent(*marker);
    free((void *)markers.items);
    remove_branches(unit, copy.function);
    host_simplify_loops(unit->host, copy.function);
    size_t blocks = ir_loop_blocks(copy.function);
    Fate fate = blocks == 1 && loop->block_count > 1 ? LOSES_ITS_BRANCHES : KEEPS_ITS_FORM;
    unsigned vectors_before = vector_code_in(copy.function);
    host_vectorize(unit->host, copy.function);
    if (blocks == 0 || vector_code_in(copy.function) > vectors_before)
        fate = IS_VECTORIZED_OR_REMOVED;
    host_discard_copy(unit->host, copy);
    return fate;
}

static void move_to_latch(Mover *mover, const InnerLoop *loop, LLVMValueRef marker) {
    Unit *unit = mover->unit;
    LLVMValueRef amount = marker_amount(marker), end = LLVMGetBasicBlockTerminator(loop->latch);
    if (amount == constant(unit, 1))
        amount = LLVMConstAllOnes(LLVMInt1TypeInContext(unit->context));
    LLVMValueRef local = new_local(unit, function_of(marker), LLVMTypeOf(amount));
    LIST_ADD(mover->locals, local);
    emit_before(unit, ir_first_insertion_point(loop->header));
    LLVMBuildStore(unit->builder, LLVMConstNull(LLVMTypeOf(amount)), local);
    emit_before(unit, marker);
    LLVMBuildStore(unit->builder, amount, local);
    emit_before(unit, end);
    add_marker(unit, end, marker_tally(marker), emit_local(unit, local));
    LLVMInstructionEraseFromParent(marker);
}

static void note_risk(Unit *unit, const InnerLoop *loop) {
    Tally passes = unit_new_tally(unit);
    add_marker(unit, ir_first_insertion_point(loop->header), passes, constant(unit, 1));
    Loop *written = source_loop(unit, LLVMGetBasicBlockTerminator(loop->latch));
    if (written)
        LIST_ADD(written->at_risk, (Term){passes, 1});
}

static void move_markers(void *context, const InnerLoop *loop) {
    Mover *mover = context;
    Fate fate = fate_without_markers(mover->unit, loop);
    if (fate == KEEPS_ITS_FORM)
        return;
    Values markers = loop->leaves_at_latch ? loop_markers(loop) : (Values){0};
    FOR_EACH (LLVMValueRef, marker, markers)
        if (LLVMGetInstructionParent(*marker) != loop->header && LLVMGetInstructionParent(*marker) != loop->latch)
            move_to_latch(mover, loop, *marker);
    free((void *)markers.items);
    if (fate == IS_VECTORIZED_OR_REMOVED)
        note_risk(mover->unit, loop);
}

static bool is_at_risk(void *context, const InnerLoop *loop) {
    FOR_INSTRUCTIONS (instruction, loop->blocks[0])
        if (is_marker(instruction) && marker_tally(instruction) >= ((Mover *)context)->first_new)
            return true;
    return false;
}

/* The conditions of the moved markers can keep a switch that the copy has lost. The vectorizer refuses a switch. */
static void find_switches(void *context, const InnerLoop *loop) {
    for (size_t i = 0; i < loop->block_count; i++)
        if (is_small_switch(LLVMGetBasicBlockTerminator(loop->blocks[i])))
            LIST_ADD(((Mover *)context)->switches, LLVMGetBasicBlockTerminator(loop->blocks[i]));
}

void prepare_vector_loops(Unit *unit, LLVMValueRef function) {
    Mover mover = {.unit = unit, .first_new = unit->tallies.count};
    host_visit_inner_loops(unit->host, function, needs_trial, move_markers, &mover);
    if (mover.locals.count > 0) {
        ir_promote_allocas(mover.locals.items, mover.locals.count);
        remove_branches(unit, function);
    }
    free((void *)mover.locals.items);
    if (unit->tallies.count == mover.first_new)
        return;
    host_visit_inner_loops(unit->host, function, is_at_risk, find_switches, &mover);
    turn_into_branches(&mover.switches);
    /* Under ThinLTO the vectorizer runs after the markers have become counters, which is too late for these loops. */
    if (host_vectorizes_when_linking(unit->host)) {
        host_forget_analyses(unit->host, function);
        markers_to_probes(unit, function);
        host_vectorize(unit->host, function);
        probes_to_markers(unit, function);
    }
}
