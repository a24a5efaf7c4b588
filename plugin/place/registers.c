/* An inner loop without calls counts in registers. An addition to memory in each pass would have to wait for the one
 * before it, which takes longer than the whole pass of a small loop.
 *
 * A kill loses what is in registers. So the first pass is counted before the loop starts, and the sums go to memory
 * once in each *period* as well as at the end. A period is also too short for a narrow sum of sums.h to wrap.
 *
 * Where a loop is one block and the number of its passes is known when it starts, a pass pays nothing. A copy of the
 * loop runs the whole periods, and the loop itself runs the rest:
 *
 *     for (left = passes - 1; left >= PERIOD; left -= PERIOD) { PERIOD times PASS;  add the sums;  passes += PERIOD; }
 *     the loop;  add the sums;  passes += left;
 *
 * Any other loop counts down in each pass:
 *
 *     steps = PERIOD + 1;
 *     loop { if (--steps == 0) { add the sums;  passes += PERIOD;  steps = PERIOD; }  PASS }
 *     add the sums;  passes += PERIOD - steps; */
#include "ir/build.h"
#include "ir/marker.h"
#include "ir/sums.h"
#include "place/place.h"
#include "place/steps.h"

enum { MOST_SUMS = 6 }; /* beyond this, they would be spilled to the stack, and each exit would have many to add */

typedef struct {
    Tally tally;
    LLVMValueRef local;
} Sum;

/* One loop while it is changed. */
typedef struct {
    Unit *unit;
    const RegisterLoop *loop;
    Values *locals;
    Tally passes;
    LIST(Sum) sums;
} Promoter;

static bool holds(const Blocks *blocks, LLVMBasicBlockRef block) {
    FOR_EACH (const LLVMBasicBlockRef, each, *blocks)
        if (*each == block)
            return true;
    return false;
}

/* The placement may have added blocks, so they are found again. One on the way out is not part of the loop. */
static Values find_other_markers(const RegisterLoop *loop) {
    Values markers = {0};
    Blocks blocks = {0};
    LIST_ADD(blocks, loop->header);
    for (uint32_t i = 0; i < blocks.count; i++) {
        FOR_INSTRUCTIONS (instruction, blocks.items[i])
            if (is_marker(instruction) && instruction != loop->pass_marker)
                LIST_ADD(markers, instruction);
        LLVMValueRef last = LLVMGetBasicBlockTerminator(blocks.items[i]);
        for (unsigned k = 0; k < LLVMGetNumSuccessors(last); k++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(last, k);
            if (!holds(&blocks, next) && !holds(&loop->exits, next) && !holds(&loop->exits, jump_target(next)))
                LIST_ADD(blocks, next);
        }
    }
    free((void *)blocks.items);
    return markers;
}

static LLVMValueRef add_local(const Promoter *promoter, LLVMTypeRef type) {
    LIST_ADD(*promoter->locals, new_local(promoter->unit, LLVMGetBasicBlockParent(promoter->loop->header), type));
    return promoter->locals->items[promoter->locals->count - 1];
}

/* The markers of one tally share a sum. */
static LLVMValueRef sum_for(Promoter *promoter, LLVMValueRef marker) {
    LLVMTypeRef type = sum_type(promoter->unit, marker);
    FOR_EACH (const Sum, sum, promoter->sums)
        if (sum->tally == marker_tally(marker) && LLVMGetAllocatedType(sum->local) == type)
            return sum->local;
    Sum sum = {marker_tally(marker), add_local(promoter, type)};
    LIST_ADD(promoter->sums, sum);
    return sum.local;
}

static void zero_sums(const Promoter *promoter, LLVMValueRef before) {
    emit_before(promoter->unit, before);
    FOR_EACH (const Sum, sum, promoter->sums)
        LLVMBuildStore(promoter->unit->builder, LLVMConstNull(LLVMGetAllocatedType(sum->local)), sum->local);
}

/* An `else` arm is worked out as its `if` less the other arm. So inner code is added first and the passes last: a kill
 * between two additions then leaves such a difference too low, and not too high. */
static void add_sums(const Promoter *promoter, LLVMValueRef passes, LLVMValueRef before) {
    Unit *unit = promoter->unit;
    emit_before(unit, before);
    Values totals = {0};
    FOR_EACH (const Sum, sum, promoter->sums)
        LIST_ADD(totals, emit_total(unit, emit_local(unit, sum->local)));
    for (uint32_t i = totals.count; i-- > 0;)
        add_marker(unit, before, promoter->sums.items[i].tally, totals.items[i]);
    add_marker(unit, before, promoter->passes, passes);
    free((void *)totals.items);
}

static LLVMValueRef start_local(const Promoter *promoter, LLVMValueRef value) {
    LLVMValueRef local = add_local(promoter, promoter->unit->i64);
    emit_before(promoter->unit, LLVMGetBasicBlockTerminator(promoter->loop->preheader));
    LLVMBuildStore(promoter->unit->builder, value, local);
    return local;
}

/* Emits `--steps == 0`. */
static LLVMValueRef emit_step(Unit *unit, LLVMValueRef steps) {
    LLVMValueRef fewer = LLVMBuildAdd(unit->builder, emit_local(unit, steps), LLVMConstAllOnes(unit->i64), "");
    LLVMBuildStore(unit->builder, fewer, steps);
    return LLVMBuildIsNull(unit->builder, fewer, "");
}

static LLVMBasicBlockRef add_block_before(Unit *unit, LLVMBasicBlockRef next) {
    return LLVMInsertBasicBlockInContext(unit->context, next, "");
}

/* Fills an empty block with what happens at the end of a period, and a jump to `next`. */
static void end_period(const Promoter *promoter, LLVMValueRef steps, LLVMBasicBlockRef block, LLVMBasicBlockRef next) {
    Unit *unit = promoter->unit;
    LLVMValueRef period = constant(unit, promoter->loop->period);
    LLVMPositionBuilderAtEnd(unit->builder, block);
    LLVMBuildStore(unit->builder, period, steps);
    LLVMValueRef jump = LLVMBuildBr(unit->builder, next);
    add_sums(promoter, period, jump);
    zero_sums(promoter, jump);
}

static void count_down(const Promoter *promoter) {
    Unit *unit = promoter->unit;
    const RegisterLoop *loop = promoter->loop;
    LLVMValueRef steps = start_local(promoter, constant(unit, loop->period + 1));
    LLVMValueRef first = ir_first_insertion_point(loop->header);
    emit_before(unit, first);
    LLVMValueRef is_due = emit_step(unit, steps);
    if (loop->most_passes > loop->period) {
        LLVMBasicBlockRef rest = split_before(unit, first), due = add_block_before(unit, rest);
        ir_set_unlikely(LLVMBuildCondBr(unit->builder, is_due, due, rest));
        end_period(promoter, steps, due, rest);
    }
    FOR_EACH (const LLVMBasicBlockRef, exit, loop->exits) {
        LLVMValueRef end = ir_first_insertion_point(*exit);
        emit_before(unit, end);
        add_sums(promoter, LLVMBuildSub(unit->builder, constant(unit, loop->period), emit_local(unit, steps), ""), end);
    }
}

static void run_whole_periods_first(const Promoter *promoter) {
    Unit *unit = promoter->unit;
    LLVMBuilderRef builder = unit->builder;
    const RegisterLoop *loop = promoter->loop;
    LLVMValueRef period = constant(unit, loop->period);
    LLVMValueRef left = start_local(promoter, loop->repeats), steps = start_local(promoter, period);
    LLVMBasicBlockRef rest = split_before(unit, LLVMGetBasicBlockTerminator(loop->preheader));
    LLVMBasicBlockRef start = add_block_before(unit, rest), pass = add_block_before(unit, rest);
    LLVMBasicBlockRef due = add_block_before(unit, rest), next = add_block_before(unit, rest);
    ir_set_unlikely(
        LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntUGE, loop->repeats, period, ""), start, rest));
    LLVMPositionBuilderAtEnd(builder, start);
    LLVMBuildBr(builder, pass);

    copy_pass(unit, loop->header, LLVMGetBasicBlockTerminator(loop->preheader), pass, promoter->locals);
    ir_close_loop_like(LLVMBuildCondBr(builder, emit_step(unit, steps), due, pass),
                       LLVMGetBasicBlockTerminator(loop->header));
    end_period(promoter, steps, due, next);
    LLVMPositionBuilderAtEnd(builder, next);
    LLVMValueRef fewer = LLVMBuildSub(builder, emit_local(unit, left), period, "");
    LLVMBuildStore(builder, fewer, left);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntUGE, fewer, period, ""), start, rest);

    LLVMValueRef end = ir_first_insertion_point(loop->exits.items[0]);
    emit_before(unit, end);
    add_sums(promoter, emit_local(unit, left), end);
}

static void promote(Unit *unit, const RegisterLoop *loop, Values *locals) {
    Promoter promoter = {unit, loop, locals, marker_tally(loop->pass_marker), {0}};
    Values markers = find_other_markers(loop), sums = {0};
    FOR_EACH (const LLVMValueRef, marker, markers)
        LIST_ADD(sums, sum_for(&promoter, *marker));
    if (promoter.sums.count <= MOST_SUMS || loop->vector_sums > 0) {
        for (uint32_t i = 0; i < markers.count; i++)
            add_to_local(unit, markers.items[i], sums.items[i]);
        LLVMInstructionEraseFromParent(loop->pass_marker);
        unit_add_term(unit, promoter.passes, loop->entries, 1);
        zero_sums(&promoter, LLVMGetBasicBlockTerminator(loop->preheader));
        if (!loop->repeats)
            count_down(&promoter);
        else if (loop->most_passes > loop->period)
            run_whole_periods_first(&promoter);
        else
            add_sums(&promoter, loop->repeats, ir_first_insertion_point(loop->exits.items[0]));
    }
    free((void *)markers.items);
    free((void *)sums.items);
    free(promoter.sums.items);
}

void count_in_registers(Unit *unit, RegisterLoops *loops) {
    Values locals = {0};
    FOR_EACH (RegisterLoop, loop, *loops) {
        promote(unit, loop, &locals);
        free((void *)loop->exits.items);
    }
    ir_promote_allocas(locals.items, locals.count);
    free((void *)locals.items);
    free(loops->items);
}
