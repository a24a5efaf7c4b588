/* Pairs an edited line with its earlier self.
 *
 * With text, the evidence is how many pairs of adjacent characters two lines share. With fingerprints alone, it is
 * what the profile knows: which lines are code, what kind of line each is, and how often it ran. */
#include "report/diff/matching/lines.h"

#include "base/memory.h"
#include "base/number.h"
#include "report/diff/matching/align.h"

/* How alike two lines must be, in percent, to be paired. Least is asked if one took the exact place of the other,
 * more if they are only in the same gap, and most if their places say nothing. */
enum { LIKENESS_IN_PLACE = 30, LIKENESS_IN_GAP = 50, LIKENESS_ANYWHERE = 75 };

enum { SKETCH_WORDS = 8 };

/* The set of pairs of adjacent characters in a line. Each pair is hashed to one bit. */
typedef struct {
    uint64_t bits[SKETCH_WORDS];
    unsigned size;
} Sketch;

typedef struct {
    const Code *code;
    LineList lists[SIDES];
    Sketch *sketches[SIDES];
    bool in_gap; /* the lists stand in the same place on both sides */
} Edits;

static Sketch sketch_of(const CodeLine *line) {
    Sketch sketch = {0};
    uint32_t previous = 0;
    for (size_t i = 0; i <= line->text_size; i++) {
        uint32_t next = i < line->text_size ? (unsigned char)line->text[i] : 0;
        uint32_t bit = ((previous << 8 | next) * UINT32_C(2654435761) >> 20) % (SKETCH_WORDS * 64);
        sketch.size += !(sketch.bits[bit / 64] >> bit % 64 & 1);
        sketch.bits[bit / 64] |= UINT64_C(1) << bit % 64;
        previous = next;
    }
    return sketch;
}

/* How alike two lines are, in percent. This is Dice's coefficient: twice the pairs that they share, divided by the
 * pairs in both. It is low when an edit only adds a lot, as from `f(a);` to `f(a, width, height);`. So for lines in
 * the same gap, it is averaged with the share of the shorter line that the longer one contains. */
static unsigned likeness(const Sketch *a, const Sketch *b, bool in_gap) {
    unsigned shared = 0;
    for (size_t i = 0; i < SKETCH_WORDS; i++)
        shared += (unsigned)__builtin_popcountll(a->bits[i] & b->bits[i]);
    unsigned dice = 200 * shared / (a->size + b->size), kept = 100 * shared / (unsigned)min_u64(a->size, b->size);
    return in_gap ? (dice + kept) / 2 : dice;
}

/* Whether the new line took the exact place of the old one: the gap has as many lines on both sides, and these two
 * are at the same position in it. */
static bool in_place(const Edits *edits, size_t old_at, size_t new_at) {
    return edits->in_gap && old_at == new_at && edits->lists[OLD].count == edits->lists[NEW].count;
}

static unsigned score_by_text(const void *context, size_t old_at, size_t new_at) {
    const Edits *edits = context;
    const CodeLine *old = &edits->code[OLD].lines[edits->lists[OLD].lines[old_at]];
    const CodeLine *new = &edits->code[NEW].lines[edits->lists[NEW].lines[new_at]];
    bool same_role = old->role != ROLE_PLAIN && old->role == new->role;
    unsigned needed = LIKENESS_ANYWHERE;
    if (edits->in_gap)
        needed = same_role || in_place(edits, old_at, new_at) ? LIKENESS_IN_PLACE : LIKENESS_IN_GAP;
    unsigned score = likeness(&edits->sketches[OLD][old_at], &edits->sketches[NEW][new_at], edits->in_gap);
    return score >= needed ? score : 0;
}

static unsigned score_by_figures(const void *context, size_t old_at, size_t new_at) {
    const Edits *edits = context;
    uint32_t old = edits->lists[OLD].lines[old_at], new = edits->lists[NEW].lines[new_at];
    Role role = edits->code[OLD].lines[old].role;
    if (role != edits->code[NEW].lines[new].role)
        return 0;
    return 4 * in_place(edits, old_at, new_at) + 2 * ran_equally_often(edits->code, old, new) + (role != ROLE_PLAIN);
}

static void align_by_text(Code code[SIDES], LineList old, LineList new, bool in_gap) {
    Edits edits = {.code = code, .lists = {old, new}, .in_gap = in_gap};
    for (Side side = OLD; side < SIDES; side++) {
        edits.sketches[side] = xcalloc(edits.lists[side].count, sizeof(Sketch));
        for (size_t i = 0; i < edits.lists[side].count; i++)
            edits.sketches[side][i] = sketch_of(&code[side].lines[edits.lists[side].lines[i]]);
    }
    align_in_order(code, edits.lists, score_by_text, &edits);
    free(edits.sketches[OLD]);
    free(edits.sketches[NEW]);
}

static void pair_by_text(Code code[SIDES], const LineList lists[SIDES]) {
    Gap gap;
    for (size_t at = 0; next_gap(code, lists, &at, &gap);)
        if (gap.after_previous.count > 0)
            align_by_text(code, gap.old, gap.after_previous, true);
    for (size_t at = 0; next_gap(code, lists, &at, &gap);)
        if (gap.before_next.count > 0 && !gap_is_closed(&gap))
            align_by_text(code, gap.old, gap.before_next, true);
    LineList rest[SIDES] = {list_unpaired(&code[OLD], lists[OLD]), list_unpaired(&code[NEW], lists[NEW])};
    if (rest[OLD].count > 0 && rest[NEW].count > 0)
        align_by_text(code, rest[OLD], rest[NEW], false);
    free(rest[OLD].lines);
    free(rest[NEW].lines);
}

/* Keeps the lines that have figures. Without text, any other line cannot be told from a comment. */
static LineList list_with_figures(const Code *code, LineList list) {
    LineList kept = {xcalloc(list.count, sizeof *list.lines), 0};
    for (size_t i = 0; i < list.count; i++)
        if (code->lines[list.lines[i]].row != NO_INDEX)
            kept.lines[kept.count++] = list.lines[i];
    return kept;
}

static void pair_by_figures(Code code[SIDES], const LineList all[SIDES]) {
    LineList lists[SIDES] = {list_with_figures(&code[OLD], all[OLD]), list_with_figures(&code[NEW], all[NEW])};
    Gap gap;
    for (size_t at = 0; next_gap(code, lists, &at, &gap);) {
        LineList new = gap.after_previous.count > 0 ? gap.after_previous : gap.before_next;
        Edits edits = {.code = code, .lists = {gap.old, new}, .in_gap = true};
        align_in_order(code, edits.lists, score_by_figures, &edits);
    }
    free(lists[OLD].lines);
    free(lists[NEW].lines);
}

void pair_edited_lines(Code code[SIDES], const LineList lists[SIDES]) {
    if (code[OLD].has_text)
        pair_by_text(code, lists);
    else
        pair_by_figures(code, lists);
}
