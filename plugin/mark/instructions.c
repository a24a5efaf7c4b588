/* Records how many machine instructions each line executes: the size of its part of each block, times the runs of that
 * block. It looks at the code that the optimizer has finished, and estimates what the back end will make of it.
 *
 * Code that only computes the amount of a marker is lineprof's own. It is left out, and charged to the block's loops as
 * a burden, together with the block's counters. Reports mark a loop whose burden is large. */
#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "ir/marker.h"
#include "ir/source_loops.h"
#include "mark/mark.h"

enum {
    SCALE = 16,       /* burdens are in sixteenths of an instruction, since several loops may share a block */
    CALLEE_SIZE = 12, /* what a call runs at least, against which the counter beside it is small */
};

/* How much of a block belongs to one loop of the source. */
typedef struct {
    uint32_t loop, size;
} Share;

typedef struct BlockWeight {
    Tally runs;
    uint32_t size_with_lines; /* of the code that has a line, and so can be given to a loop */
    LIST(Share) shares;
} BlockWeight;

/* Otherwise the counter of a shared `return` would come after the call, which could then be no jump. */
static void give_tail_calls_their_returns(Unit *unit, LLVMValueRef function) {
    FOR_BLOCKS (block, function) {
        LLVMValueRef call = jump_target(block) ? last_ordinary_call(block) : NULL;
        Tail tail;
        if (call && becomes_jump(call) && find_tail(call, &tail))
            return_after(unit, call, &tail);
    }
}

/* `a < b ? a : b` is one machine instruction, which needs no comparison. */
static bool is_minimum_or_maximum(LLVMValueRef select, LLVMValueRef comparison) {
    if (!LLVMIsASelectInst(select) || !LLVMIsAFCmpInst(comparison))
        return false;
    LLVMValueRef a = LLVMGetOperand(comparison, 0), b = LLVMGetOperand(comparison, 1);
    LLVMValueRef first = LLVMGetOperand(select, 1), second = LLVMGetOperand(select, 2);
    return (first == a && second == b) || (first == b && second == a);
}

static bool only_serves_markers(LLVMValueRef instruction, const Map *ours) {
    LLVMUseRef use = LLVMGetFirstUse(instruction);
    if (!use || ir_access(instruction).writes || LLVMIsATerminatorInst(instruction) ||
        LLVMIsALandingPadInst(instruction))
        return false;
    for (; use; use = LLVMGetNextUse(use))
        if (map_get(ours, pointer_key(LLVMGetUser(use))) == NONE &&
            !is_minimum_or_maximum(LLVMGetUser(use), instruction))
            return false;
    return true;
}

static Map find_our_code(LLVMValueRef function) {
    Map ours = {0};
    Values pending = find_markers(function);
    FOR_EACH (const LLVMValueRef, marker, pending)
        map_set(&ours, pointer_key(*marker), true);
    while (pending.count > 0) {
        LLVMValueRef user = pending.items[--pending.count];
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(user, (unsigned)i));
            if (operand && map_get(&ours, pointer_key(operand)) == NONE && only_serves_markers(operand, &ours)) {
                map_set(&ours, pointer_key(operand), true);
                LIST_ADD(pending, operand);
            }
        }
    }
    free((void *)pending.items);
    return ours;
}

static void add_to(Terms *sum, Tally tally, int64_t factor) {
    if (sum->count > 0 && sum->items[sum->count - 1].tally == tally)
        sum->items[sum->count - 1].factor += factor;
    else if (factor > 0)
        LIST_ADD(*sum, (Term){tally, factor});
}

static Cost *cost_of(Unit *unit, const Frames *frames, LLVMValueRef function) {
    Cost cost = {.frame = frames->count > 0 ? frames->items[0] : (Frame){NONE, 0, 0}};
    if (frames->count == 0)
        cost.symbol = unit_string(unit, symbol_name(function));
    uint64_t key = combine_keys((uint64_t)cost.frame.function << 32 | cost.symbol,
                                (uint64_t)cost.frame.file << 32 | cost.frame.line);
    uint32_t index = map_get(&unit->cost_by_line, key);
    if (index == NONE) {
        index = unit->costs.count;
        map_set(&unit->cost_by_line, key, index);
        LIST_ADD(unit->costs, cost);
    }
    return &unit->costs.items[index];
}

static void add_shares(Unit *unit, BlockWeight *block, const Frames *frames, uint32_t size) {
    LoopIndexes loops = loops_around(unit, frames);
    block->size_with_lines += size;
    FOR_EACH (const uint32_t, loop, loops) {
        uint32_t at = 0;
        while (at < block->shares.count && block->shares.items[at].loop != *loop)
            at++;
        if (at == block->shares.count)
            LIST_ADD(block->shares, (Share){*loop, 0});
        block->shares.items[at].size += size;
    }
    free(loops.items);
}

/* Divides `size` instructions, which run `runs` times, among the loops that share a block. */
static void charge_loops(Unit *unit, const BlockWeight *block, Tally runs, uint32_t size, bool is_added) {
    FOR_EACH (const Share, share, block->shares) {
        Loop *loop = &unit->loops.items[share->loop];
        add_to(is_added ? &loop->added : &loop->own, runs,
               (int64_t)SCALE * size * share->size / block->size_with_lines);
    }
}

static bool is_same_line(LLVMMetadataRef a, LLVMMetadataRef b) {
    return a == b || (a && b && LLVMDILocationGetLine(a) == LLVMDILocationGetLine(b) &&
                      LLVMDILocationGetScope(a) == LLVMDILocationGetScope(b) &&
                      LLVMDILocationGetInlinedAt(a) == LLVMDILocationGetInlinedAt(b));
}

/* Instructions in a row that have one line. */
typedef struct {
    LLVMValueRef first;
    uint32_t size, size_with_callees;
} Row;

static void add_row(Unit *unit, BlockWeight *block, Row row) {
    if (!row.first)
        return;
    Frames frames = frames_at(unit, row.first);
    add_to(&cost_of(unit, &frames, function_of(row.first))->instructions, block->runs, row.size);
    if (records_counts(unit) && LLVMInstructionGetDebugLoc(row.first) && LLVMGetDebugLocLine(row.first) != 0)
        add_shares(unit, block, &frames, row.size_with_callees);
    free(frames.items);
}

static BlockWeight weigh_block(Unit *unit, LLVMBasicBlockRef handle, const Map *ours) {
    BlockWeight block = {.runs = unit_new_tally(unit)};
    uint32_t own = 0, added = 0;
    Row row = {0};
    FOR_INSTRUCTIONS (instruction, handle) {
        if (map_get(ours, pointer_key(instruction)) != NONE) {
            added += is_marker(instruction) ? 0 : machine_size(unit, instruction);
            continue;
        }
        uint32_t size = machine_size(unit, instruction);
        if (size == 0)
            continue;
        if (!row.first ||
            !is_same_line(LLVMInstructionGetDebugLoc(row.first), LLVMInstructionGetDebugLoc(instruction))) {
            add_row(unit, &block, row);
            row = (Row){instruction, 0, 0};
        }
        row.size += size;
        size += runs_other_code(unit, instruction) ? CALLEE_SIZE : 0;
        row.size_with_callees += size;
        own += size;
    }
    add_row(unit, &block, row);
    charge_loops(unit, &block, block.runs, own, false);
    charge_loops(unit, &block, block.runs, added, true);
    if (own > 0)
        add_marker(unit, ir_first_insertion_point(handle), block.runs, constant(unit, 1));
    return block;
}

Weights mark_instructions(Unit *unit, LLVMValueRef function) {
    give_tail_calls_their_returns(unit, function);
    Weights weights = {0};
    Map ours = find_our_code(function);
    FOR_BLOCKS (block, function) {
        map_set(&weights.by_block, pointer_key(block), weights.blocks.count);
        LIST_ADD(weights.blocks, weigh_block(unit, block, &ours));
    }
    map_free(&ours);
    return weights;
}

/* A block that was added after the weighing, or that holds only markers, belongs to the loops of the next one. */
static const BlockWeight *weight_near(const Weights *weights, LLVMBasicBlockRef block) {
    uint32_t index = map_get(&weights->by_block, pointer_key(block));
    if (index == NONE || weights->blocks.items[index].size_with_lines == 0)
        index = map_get(&weights->by_block, pointer_key(jump_target(block)));
    return index == NONE ? NULL : &weights->blocks.items[index];
}

void note_burdens(Unit *unit, LLVMValueRef function, Weights *weights) {
    Values markers = weights->blocks.count > 0 ? find_markers(function) : (Values){0};
    FOR_EACH (const LLVMValueRef, marker, markers) {
        const BlockWeight *block = weight_near(weights, LLVMGetInstructionParent(*marker));
        if (block && marker_amount(*marker) == constant(unit, 1)) /* after a placement, it alone has its tally */
            charge_loops(unit, block, marker_tally(*marker), unit->tallies.items[marker_tally(*marker)].size, true);
        else if (block) /* a single condition must first be made a number */
            charge_loops(unit, block, block->runs, marker_lanes(*marker) == 1 ? 2 : 1, true);
    }
    free((void *)markers.items);
    FOR_EACH (BlockWeight, block, weights->blocks)
        free(block->shares.items);
    free(weights->blocks.items);
    map_free(&weights->by_block);
}
