/* The order of the matcher's steps. Strong evidence goes first, so that weak evidence only decides among what is
 * left. The steps pair:
 * 1. files and functions that kept their name or their code, and the equal lines within them;
 * 2. code that moved elsewhere;
 * 3. files and functions that the moved code shows to be renamed, and the equal lines within them;
 * 4. edited lines. */
#include "report/diff/matching/match.h"

#include "base/memory.h"
#include "report/diff/matching/extents.h"
#include "report/diff/matching/lines.h"

struct Matching {
    Code code[SIDES];
};

typedef void PairLines(Code code[SIDES], const LineList lists[SIDES]);

static bool has_unpaired_line(const Code *code, Extent extent) {
    for (uint32_t line = extent.begin; line < extent.end; line++)
        if (!is_paired(code, line))
            return true;
    return false;
}

/* Runs a step on the lines of each pair of functions or, for EXTENT_FILE, on the lines that each pair of files has
 * outside its functions. A function inside another, such as a lambda, is treated as part of the outer one. */
static void within_pairs(Code code[SIDES], ExtentKind kind, PairLines *step) {
    for (uint32_t index = 0; index < code[OLD].extent_count[kind]; index++) {
        Extent old = code[OLD].extents[kind][index];
        if (old.partner == NO_INDEX || !has_unpaired_line(&code[OLD], old))
            continue;
        Extent new = code[NEW].extents[kind][old.partner];
        LineList lists[SIDES] = {list_scope(&code[OLD], old, kind == EXTENT_FILE ? NO_INDEX : index),
                                 list_scope(&code[NEW], new, kind == EXTENT_FILE ? NO_INDEX : old.partner)};
        step(code, lists);
        free(lists[OLD].lines);
        free(lists[NEW].lines);
    }
}

static bool same_code(const Code code[SIDES], Extent old, Extent new) {
    if (old.end - old.begin != new.end - new.begin)
        return false;
    for (uint32_t i = 0; i < old.end - old.begin; i++)
        if (code[OLD].lines[old.begin + i].key != code[NEW].lines[new.begin + i].key)
            return false;
    return true;
}

/* If two files have the same code, their lines are paired one for one. That needs no search, and is right even if
 * the two builds compiled different functions of the file. */
static void pair_lines_of_equal_files(Code code[SIDES]) {
    for (size_t file = 0; file < code[OLD].extent_count[EXTENT_FILE]; file++) {
        Extent old = code[OLD].extents[EXTENT_FILE][file];
        if (old.partner == NO_INDEX)
            continue;
        Extent new = code[NEW].extents[EXTENT_FILE][old.partner];
        if (same_code(code, old, new))
            for (uint32_t i = 0; i < old.end - old.begin; i++)
                pair_lines(code, old.begin + i, new.begin + i);
    }
}

Matching *match_profiles(const Profile *old, const Profile *new) {
    Matching *matching = xmalloc(sizeof *matching);
    Code *code = matching->code;
    code_read(code, old, new);

    pair_files(code);
    pair_lines_of_equal_files(code);
    pair_functions(code);
    within_pairs(code, EXTENT_FUNCTION, pair_equal_lines);

    pair_moved_lines(code);
    pair_by_shared_lines(code, EXTENT_FILE);
    pair_by_shared_lines(code, EXTENT_FUNCTION);
    within_pairs(code, EXTENT_FUNCTION, pair_equal_lines);
    within_pairs(code, EXTENT_FILE, pair_equal_lines);

    within_pairs(code, EXTENT_FUNCTION, pair_edited_lines);
    within_pairs(code, EXTENT_FILE, pair_edited_lines);
    pair_functions_by_first_line(code);
    return matching;
}

void matching_free(Matching *matching) {
    code_free(matching->code);
    free(matching);
}

uint32_t file_partner(const Matching *matching, Side side, uint32_t file) {
    return file == NO_INDEX ? NO_INDEX : matching->code[side].extents[EXTENT_FILE][file].partner;
}

uint32_t function_partner(const Matching *matching, Side side, uint32_t function) {
    return function == NO_INDEX ? NO_INDEX : matching->code[side].extents[EXTENT_FUNCTION][function].partner;
}

LinePartner line_partner(const Matching *matching, Side side, Place place) {
    const Code *code = &matching->code[side];
    uint32_t index = code_find(code, place);
    if (index == NO_INDEX)
        return (LinePartner){LINE_NO_CODE, {NO_INDEX, 0}};
    const CodeLine *line = &code->lines[index];
    if (line->partner == NO_INDEX)
        return (LinePartner){side == OLD ? LINE_REMOVED : LINE_ADDED, {NO_INDEX, 0}};
    const CodeLine *partner = &matching->code[other_side(side)].lines[line->partner];
    return (LinePartner){line->key == partner->key ? LINE_SAME : LINE_EDITED, partner->place};
}
