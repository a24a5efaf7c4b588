/* From the code that counts to pieces, and a marker in each segment that one of them needs.
 *
 * A line shows its largest piece, so a piece that can never exceed another of its line needs no
 * marker. That frees `a && b`, `c ? x : y`, one-line ifs and most macros, and it keeps markers from
 * standing between a call and the return that follows it. */
#include <llvm-c/DebugInfo.h>

#include "build_ir.h"
#include "calls.h"
#include "functions.h"
#include "lineprof/description.h"
#include "marker.h"
#include "sources.h"
#include "survey.h"

/* The pieces of one line, as they are chosen. */
typedef struct {
    const Point *point;
    uint32_t counted_at; /* a segment */
} Kept;

typedef LIST(Kept) KeptList;

Figure survey_figure(Survey *survey, uint32_t segment) {
    if (!survey->figures[segment])
        survey->figures[segment] = unit_new_figure(survey->unit);
    return survey->figures[segment];
}

void survey_add_point(Survey *survey, Place place, uint32_t segment, bool at_scope_end) {
    LIST_ADD(survey->points, (Point){place, segment, survey->points.count, at_scope_end});
}

static int compare_points(const void *left, const void *right) {
    const Point *a = left, *b = right;
    if (a->place.file != b->place.file)
        return COMPARE(a->place.file, b->place.file);
    if (a->place.line != b->place.line)
        return COMPARE(a->place.line, b->place.line);
    return a->segment != b->segment ? COMPARE(a->segment, b->segment) : COMPARE(a->order, b->order);
}

/* The block that this one merely carries on from: after a call, or where an expression's arms join. */
static LLVMBasicBlockRef continued_block(Shape *shape, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef above = shape_dominator(shape, block);
    if (!above || shape_cycle(shape, above) != shape_cycle(shape, block))
        return NULL;
    if (LLVMIsAPHINode(LLVMGetFirstInstruction(block)))
        return above;
    LLVMValueRef last = LLVMGetBasicBlockTerminator(above);
    bool falls_in = jump_target(above) == block || (LLVMIsAInvokeInst(last) && LLVMGetNormalDest(last) == block);
    return falls_in && ir_single_predecessor(block) == above ? above : NULL;
}

/* Blocks of one stretch run equally often, but for calls that do not return. */
static uint32_t *find_stretches(const Cut *cut) {
    uint32_t *stretches = allocate(cut->blocks.count, sizeof *stretches);
    for (uint32_t i = 0; i < cut->blocks.count; i++) {
        uint32_t above = cut_find_block(cut, continued_block(cut->shape, cut->blocks.items[i].handle));
        stretches[i] = above < i ? stretches[above] : i;
    }
    return stretches;
}

/* Whether each run of `later` needs a run of `earlier` of its own. */
static bool never_exceeds(const Cut *cut, uint32_t later, uint32_t earlier) {
    LLVMBasicBlockRef below = segment_block(cut, later), above = segment_block(cut, earlier);
    if (below == above)
        return true;
    CycleRef cycle = shape_cycle(cut->shape, below);
    return shape_dominates(cut->shape, above, below) &&
           (!cycle || (cycle_header(cycle) && cycle_contains(cycle, above)));
}

/* The segment that gives a point its count, or NONE if the point is no piece. Instantiations of a
 * template differ, and their pieces add up by column, so there every column stays. */
static uint32_t choose_segment(const Survey *survey, const uint32_t *stretches, const KeptList *kept,
                               const Point *point) {
    const Cut *cut = &survey->cut;
    const HostFunction *written = survey->unit->functions.items[survey->index].written;
    bool by_column = !written || written->in_template;
    uint32_t segment = point->segment;
    FOR_EACH (const Kept, other, *kept) {
        bool same_column = other->point->place.column == point->place.column;
        if (survey->unit->options.plain_counting) {
            if (same_column && other->counted_at == segment)
                return NONE;
        } else if ((same_column || !by_column) && never_exceeds(cut, point->segment, other->point->segment)) {
            return NONE;
        } else if (stretches[cut->segments.items[other->counted_at].block] ==
                   stretches[cut->segments.items[segment].block]) {
            segment = other->counted_at;
        }
    }
    return segment;
}

static void add_line(Survey *survey, const uint32_t *stretches, const Point *points, uint32_t count) {
    KeptList kept = {0};
    LLVMBasicBlockRef first_block = segment_block(&survey->cut, points[0].segment);
    for (const Point *point = points; point < points + count; point++) {
        /* In `for (T t : all) if (c) f(t);` the destructor of `t` stands at the last token. */
        if (point->at_scope_end &&
            !shape_dominates(survey->cut.shape, first_block, segment_block(&survey->cut, point->segment)))
            continue;
        uint32_t segment = choose_segment(survey, stretches, &kept, point);
        if (segment == NONE)
            continue;
        Piece piece = {survey->index, point->place, 0, survey_figure(survey, segment)};
        FOR_EACH (const Kept, other, kept)
            piece.part += other->point->place.column == point->place.column;
        LIST_ADD(survey->unit->pieces, piece);
        LIST_ADD(kept, (Kept){point, segment});
    }
    free(kept.items);
}

static void add_pieces(Survey *survey) {
    LIST_SORT(survey->points, compare_points);
    uint32_t *stretches = find_stretches(&survey->cut);
    const Point *points = survey->points.items;
    for (uint32_t first = 0, end = 0; first < survey->points.count; first = end) {
        while (end < survey->points.count && points[end].place.file == points[first].place.file &&
               points[end].place.line == points[first].place.line)
            end++;
        add_line(survey, stretches, points + first, end - first);
    }
    free(stretches);
}

static void add_calls(Survey *survey) {
    Unit *unit = survey->unit;
    for (uint32_t i = 0; i < survey->cut.segments.count; i++) {
        LLVMValueRef call = survey->cut.segments.items[i].last;
        Place place;
        if (!is_ordinary_call(call) || !place_of(unit, LLVMInstructionGetDebugLoc(call), &place))
            continue;
        LLVMValueRef callee = called_function(call);
        if (callee &&
            (LLVMIsDeclaration(callee) ? is_library_declaration(unit, callee) : !is_project_function(unit, callee)))
            continue;
        Frame frame = {survey->index, place.file, place.line};
        LIST_ADD(unit->calls, (Call){frame, unit_string(unit, callee_name(call)), survey_figure(survey, i)});
    }
}

void survey_function(Unit *unit, LLVMValueRef function, uint32_t index) {
    Function *record = &unit->functions.items[index];
    bool counted = record->flags & LINEPROF_FUNCTION_COUNTED;
    if (record->written && !counted)
        return;
    Survey survey = {unit, function, index, cut_function(unit, function), NULL, {0}};
    survey.figures = allocate(survey.cut.segments.count, sizeof *survey.figures);
    if (counted) {
        record->calls = survey_figure(&survey, 0);
        survey_add_point(&survey, record->name, 0, false);
    }
    find_counted_code(&survey);
    find_loops(&survey);
    add_pieces(&survey);
    if (!unit->options.counts_only)
        add_calls(&survey);

    for (uint32_t i = 0; i < survey.cut.segments.count; i++)
        if (survey.figures[i])
            add_marker(unit, survey.cut.segments.items[i].first, survey.figures[i], constant(unit, 1));
    cut_free(&survey.cut);
    free(survey.figures);
    free(survey.points.items);
}
