/* Replaces a function's markers by fewer ones, or by ones that run less often, and adds the terms that
 * give the old tallies from the new. For example, if both arms of an `if` have a marker, the code after
 * the `if` needs none: its count is their sum.
 *
 * This file builds a flow graph, and flow.c chooses the edges to count. Each segment is an edge, and so
 * is each jump between blocks. Wherever control may leave the function, an edge that cannot be counted
 * goes to the outside. So no equation reaches across a call, and tallies stay exact when a call never
 * returns or returns twice. */
#include <math.h>

#include "ir/build.h"
#include "ir/calls.h"
#include "ir/marker.h"
#include "ir/segments.h"
#include "place/flow.h"
#include "place/place.h"

#define OUTSIDE 0
/* A counter on a jump between blocks needs a block and a jump of its own. */
#define SPLIT_PENALTY 1.6

/* What an edge of the flow graph stands for. */
typedef struct {
    uint32_t block; /* where it starts, if it is a jump that can be given a block of its own; else NONE */
    unsigned successor;
    Tally tally;
    bool known; /* its tally was there before the placement, and needs neither a marker nor terms */
} EdgeUse;

/* An old marker, which adds `factor` each time that `edge` is taken. */
typedef struct {
    LLVMValueRef marker;
    uint32_t edge;
    int64_t factor;
} Replaced;

typedef struct {
    Unit *unit;
    Placement placement;
    Cut cut;
    LIST(FlowEdge) edges; /* the segments come first */
    LIST(EdgeUse) uses;
    Map edge_by_jump;
    LIST(Replaced) replaced;
} Placer;

/* Segment i runs from vertex 2i to vertex 2i + 1, except that one which follows a call starts where the
 * segment before it ends. The entry segment thus starts at vertex 0, the outside. */
static uint32_t start_vertex(const Placer *placer, uint32_t segment) {
    const Block *block = &placer->cut.blocks.items[placer->cut.segments.items[segment].block];
    if (segment != block->first_segment)
        return 2 * segment - 1;
    return 2 * segment;
}

static uint32_t end_vertex(uint32_t segment) {
    return 2 * segment + 1;
}

static uint64_t jump_key(uint32_t from, uint32_t to) {
    return (uint64_t)from << 32 | to;
}

static void add_edge(Placer *placer, uint32_t from, uint32_t to, double cost, EdgeUse use) {
    LIST_ADD(placer->edges, (FlowEdge){from, to, cost, false, FLOW_UNUSED});
    LIST_ADD(placer->uses, use);
}

static void add_uncountable(Placer *placer, uint32_t from, uint32_t to) {
    add_edge(placer, from, to, INFINITY, (EdgeUse){.block = NONE});
}

/* How much a marker here would hinder the optimizer. It keeps a small block from being merged with others
 * or run speculatively. Next to a call it does no harm, since the call prevents those already. */
static double hindrance(const Segment *segment) {
    unsigned size = 1;
    FOR_SEGMENT_CODE (instruction, segment)
        size++;
    return segment->leaves ? 0 : 1.0 / size;
}

static void add_segments(Placer *placer) {
    for (uint32_t i = 0; i < placer->cut.segments.count; i++) {
        double cost = placer->placement == PLACE_FEWEST
                          ? hindrance(&placer->cut.segments.items[i])
                          : shape_block_frequency(placer->cut.shape, segment_block(&placer->cut, i));
        add_edge(placer, start_vertex(placer, i), end_vertex(i), cost, (EdgeUse){.block = NONE});
    }
    for (uint32_t i = 0; i < placer->cut.segments.count; i++)
        if (placer->cut.segments.items[i].leaves)
            add_uncountable(placer, end_vertex(i), OUTSIDE);
}

static bool can_split(LLVMValueRef last, unsigned successor) {
    return LLVMIsASwitchInst(last) || is_conditional_branch(last) || (LLVMIsAInvokeInst(last) && successor == 0);
}

/* Adds an edge for each jump out of a block. A jump that is the only way out of its block, or the only
 * way into its target, runs as often as a segment does. It is counted there, never on the jump itself. */
static void add_jumps(Placer *placer, uint32_t index) {
    const Cut *cut = &placer->cut;
    const Block *block = &cut->blocks.items[index];
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block->handle);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
        LLVMBasicBlockRef handle = LLVMGetSuccessor(last, i);
        uint32_t target = cut_find_block(cut, handle);
        assert(target != NONE); /* what a reachable block jumps to is reachable */
        uint32_t segment = cut->blocks.items[target].first_segment;
        bool only_way_in = ir_single_predecessor(handle) != NULL;
        bool countable = placer->placement == PLACE_CHEAPEST && !only_way_in && can_split(last, i);
        double cost = countable ? SPLIT_PENALTY * shape_edge_frequency(cut->shape, block->handle, i) : INFINITY;
        uint32_t known = map_get(&placer->edge_by_jump, jump_key(index, target));
        if (known == NONE) {
            map_set(&placer->edge_by_jump, jump_key(index, target), only_way_in ? segment : placer->edges.count);
            add_edge(placer, end_vertex(block->last_segment), start_vertex(placer, segment), cost,
                     (EdgeUse){.block = countable ? index : NONE, .successor = i});
        } else if (countable) {
            placer->edges.items[known].cost += cost;
        }
    }
}

static bool is_negation(LLVMValueRef value, LLVMValueRef of) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMXor && LLVMGetOperand(value, 0) == of &&
           LLVMIsAConstantInt(LLVMGetOperand(value, 1)) && !LLVMIsNull(LLVMGetOperand(value, 1));
}

/* A marker from selects.c has a condition as its amount. If the optimizer has kept the branch on that
 * condition, the marker counts one edge of the branch, which this returns. Otherwise it returns NONE. */
static uint32_t edge_of_condition(const Placer *placer, const Segment *segment, LLVMValueRef condition) {
    if (placer->placement == PLACE_FEWEST || !is_conditional_branch(segment->last) ||
        LLVMGetSuccessor(segment->last, 0) == LLVMGetSuccessor(segment->last, 1))
        return NONE;
    LLVMValueRef tested = LLVMGetCondition(segment->last);
    if (condition != tested && !is_negation(condition, tested))
        return NONE;
    uint32_t target = cut_find_block(&placer->cut, LLVMGetSuccessor(segment->last, condition != tested));
    return map_get(&placer->edge_by_jump, jump_key(segment->block, target));
}

static void take_as_known(Placer *placer, uint32_t segment, Tally runs) {
    if (placer->uses.items[segment].known)
        return;
    placer->uses.items[segment].known = true;
    placer->uses.items[segment].tally = runs;
    placer->edges.items[segment].cost = 0;
}

static void take_markers(Placer *placer, uint32_t index) {
    const Segment *segment = &placer->cut.segments.items[index];
    FOR_SEGMENT_CODE (instruction, segment) {
        if (!is_marker(instruction))
            continue;
        TallyDefinition *tally = &placer->unit->tallies.items[marker_tally(instruction)];
        if (tally->pinned) {
            tally->pinned = false;
            take_as_known(placer, index, marker_tally(instruction));
            continue;
        }
        LLVMValueRef amount = marker_amount(instruction);
        Replaced replaced = {instruction, index, 1};
        if (LLVMIsAConstantInt(amount))
            replaced.factor = (int64_t)LLVMConstIntGetZExtValue(amount);
        else
            replaced.edge = edge_of_condition(placer, segment, amount);
        if (replaced.edge == NONE)
            continue;
        placer->edges.items[replaced.edge].wanted |= replaced.factor != 0;
        LIST_ADD(placer->replaced, replaced);
    }
}

/* For each vertex, whether a wanted edge can still be reached from it. */
static bool *find_live_vertices(const Placer *placer, uint32_t vertex_count) {
    bool *live = allocate(vertex_count, sizeof *live);
    uint32_t *first_in = allocate(vertex_count, sizeof *first_in); /* edge + 1 */
    uint32_t *next_in = allocate(placer->edges.count, sizeof *next_in);
    LIST(uint32_t) pending = {0};
    for (uint32_t i = 0; i < placer->edges.count; i++) {
        const FlowEdge *edge = &placer->edges.items[i];
        next_in[i] = first_in[edge->to];
        first_in[edge->to] = i + 1;
        if (edge->wanted)
            LIST_ADD(pending, edge->from);
    }
    live[OUTSIDE] = true;
    while (pending.count > 0) {
        uint32_t vertex = pending.items[--pending.count];
        for (uint32_t edge = live[vertex] ? 0 : first_in[vertex]; edge; edge = next_in[edge - 1])
            LIST_ADD(pending, placer->edges.items[edge - 1].from);
        live[vertex] = true;
    }
    free(first_in);
    free(next_in);
    free(pending.items);
    return live;
}

/* Keeps counters out of code from which no wanted edge can be reached, since one there could prevent a tail
 * call. Joining that code to the outside means that no equation needs it. The exception is the start of a
 * block with a single way in, because the jump into it may have to be counted there. */
static void give_up_the_rest(Placer *placer, uint32_t vertex_count) {
    bool *live = find_live_vertices(placer, vertex_count);
    for (uint32_t i = 0; i < placer->cut.segments.count; i++) {
        uint32_t start = start_vertex(placer, i);
        if (!live[end_vertex(i)])
            add_uncountable(placer, end_vertex(i), OUTSIDE);
        if (!live[start] && !ir_single_predecessor(segment_block(&placer->cut, i)))
            add_uncountable(placer, start, OUTSIDE);
    }
    free(live);
}

static void count_edge(Placer *placer, uint32_t edge) {
    const EdgeUse *use = &placer->uses.items[edge];
    assert(edge < placer->cut.segments.count || use->block != NONE); /* there is a place for a marker on it */
    LLVMValueRef position =
        edge < placer->cut.segments.count
            ? placer->cut.segments.items[edge].first
            : LLVMGetFirstInstruction(ir_split_edge(placer->cut.blocks.items[use->block].handle, use->successor));
    if (LLVMIsAPHINode(position))
        position = ir_first_insertion_point(LLVMGetInstructionParent(position));
    add_marker(placer->unit, position, use->tally, constant(placer->unit, 1));
}

static void rewrite(Placer *placer, const FlowTerms *terms) {
    Unit *unit = placer->unit;
    EdgeUse *uses = placer->uses.items;
    for (uint32_t i = 0; i < placer->edges.count; i++) {
        if (uses[i].known || placer->edges.items[i].role == FLOW_UNUSED)
            continue;
        uses[i].tally = unit_new_tally(unit);
        if (placer->edges.items[i].role == FLOW_COUNTED)
            count_edge(placer, i);
    }
    FOR_EACH (const FlowTerm, term, *terms)
        if (!uses[term->derived].known)
            unit_add_term(unit, uses[term->derived].tally, uses[term->from].tally, term->sign);
    FOR_EACH (Replaced, replaced, placer->replaced) {
        if (replaced->factor != 0)
            unit_add_term(unit, marker_tally(replaced->marker), uses[replaced->edge].tally, replaced->factor);
        LLVMInstructionEraseFromParent(replaced->marker);
    }
}

void place_markers(Unit *unit, LLVMValueRef function, Placement placement) {
    Placer placer = {.unit = unit, .placement = placement, .cut = cut_function(unit, function)};
    uint32_t vertex_count = 2 * placer.cut.segments.count;
    add_segments(&placer);
    for (uint32_t i = 0; i < placer.cut.blocks.count; i++)
        add_jumps(&placer, i);
    assert(placer.uses.items); /* every function has a segment, so the graph has an edge */
    Tally entries = map_get(&unit->known_entries, pointer_key(function));
    if (entries != NONE)
        take_as_known(&placer, 0, entries);
    for (uint32_t i = 0; i < placer.cut.segments.count; i++)
        take_markers(&placer, i);
    give_up_the_rest(&placer, vertex_count);
    FOR_EACH (FlowEdge, edge, placer.edges)
        if (placement == PLACE_FEWEST && !edge->wanted)
            edge->cost = INFINITY;

    FlowTerms terms = flow_solve(placer.edges.items, placer.edges.count, vertex_count);
    rewrite(&placer, &terms);
    free(terms.items);
    free(placer.edges.items);
    free(placer.uses.items);
    free(placer.replaced.items);
    map_free(&placer.edge_by_jump);
    cut_free(&placer.cut);
}
