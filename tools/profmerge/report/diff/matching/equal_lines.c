/* Pairs lines that have the same code.
 *
 * A line that occurs once on each side is an *anchor*, and is paired wherever it stands. Repeated lines, such as
 * `i++;`, are then paired through their neighbours. First the search is repeated within each stretch between two
 * anchors that are still next to each other, since a line that is repeated in the function may be unique there. Then
 * each pair *spreads*: if the lines just after it, or just before it, are equal, they are paired too. */
#include "report/diff/matching/lines.h"

#include "base/memory.h"
#include "report/diff/matching/align.h"
#include "report/diff/matching/keys.h"

enum {
    DEEPEST_SEARCH = 24,    /* bounds the work if each search finds only one more anchor */
    LONGEST_ANCHOR = 16,    /* in lines */
    MOVED_RUN_LINES = 3,    /* so many lines in a row show a move between unrelated places */
    MOVED_LINE_LETTERS = 16 /* and so does one line of this size that is unique in both programs */
};

static bool same_key(const Code code[SIDES], uint32_t old, uint32_t new) {
    return old < code[OLD].line_count &&
           new < code[NEW].line_count &&code[OLD].lines[old].key == code[NEW].lines[new].key;
}

static bool pair_if_all_equal(Code code[SIDES], const LineList lists[SIDES]) {
    if (lists[OLD].count != lists[NEW].count)
        return false;
    for (size_t i = 0; i < lists[OLD].count; i++)
        if (!same_key(code, lists[OLD].lines[i], lists[NEW].lines[i]))
            return false;
    for (size_t i = 0; i < lists[OLD].count; i++)
        pair_lines(code, lists[OLD].lines[i], lists[NEW].lines[i]);
    return true;
}

/* The key of `length` lines from a position of the list, or 0 if the list ends first. */
static uint64_t run_key(const Code *code, LineList list, size_t at, size_t length) {
    if (at + length > list.count)
        return 0;
    uint64_t key = code->lines[list.lines[at]].key;
    for (size_t i = 1; i < length; i++)
        key = combine_keys(key, code->lines[list.lines[at + i]].key);
    return key;
}

static KeyLists run_keys(const Code code[SIDES], const LineList lists[SIDES], size_t length) {
    KeyLists keys = key_lists_new(lists[OLD].count, lists[NEW].count);
    for (Side side = OLD; side < SIDES; side++)
        for (size_t i = 0; i < lists[side].count; i++)
            keys.keys[side][i] = run_key(&code[side], lists[side], i, length);
    return keys;
}

/* Pairs the unpaired lines whose keys are unique, and tells whether there were any. It frees the keys. */
static bool pair_anchors(Code code[SIDES], const LineList lists[SIDES], KeyLists keys) {
    uint32_t *partners = pair_unique_keys(keys);
    bool found = false;
    for (size_t i = 0; i < lists[OLD].count; i++) {
        if (partners[i] == NO_INDEX)
            continue;
        uint32_t old = lists[OLD].lines[i], new = lists[NEW].lines[partners[i]];
        if (!is_paired(&code[OLD], old) && !is_paired(&code[NEW], new)) {
            pair_lines(code, old, new);
            found = true;
        }
    }
    free(partners);
    return found;
}

/* Pairs anchors, and tells whether there were any. If a list is too long to align whole and no single line is
 * unique, it looks for unique runs of 2, 4 and more lines. */
static bool find_anchors(Code code[SIDES], const LineList lists[SIDES]) {
    size_t longest = lists[OLD].count > ALIGN_WINDOW || lists[NEW].count > ALIGN_WINDOW ? LONGEST_ANCHOR : 1;
    for (size_t length = 1; length <= longest; length *= 2)
        if (pair_anchors(code, lists, run_keys(code, lists, length)))
            return true;
    return false;
}

/* Whether `next` is an unpaired line in the same file and function as `line`. */
static bool is_free_neighbour(const Code *code, uint32_t line, uint32_t next) {
    return next < code->line_count && !is_paired(code, next) && code->lines[next].scope == code->lines[line].scope &&
           code->lines[next].place.file == code->lines[line].place.file;
}

static void spread_once(Code code[SIDES], LineList list, int step, bool need_equal_counts) {
    for (size_t i = 0; i < list.count; i++) {
        uint32_t old = list.lines[step > 0 ? i : list.count - 1 - i], new = code[OLD].lines[old].partner;
        uint32_t next_old = old + (uint32_t)step, next_new = new + (uint32_t)step;
        if (new != NO_INDEX && is_free_neighbour(&code[OLD], old, next_old) &&
            is_free_neighbour(&code[NEW], new, next_new) && same_key(code, next_old, next_new) &&
            (!need_equal_counts || ran_equally_often(code, next_old, next_new)))
            pair_lines(code, next_old, next_new);
    }
}

/* The pair above a repeated line and the pair below it may suggest different partners. A partner with the same count
 * is tried first. Failing that, the pair above wins, since the line above governs how often a line runs. */
static void spread_pairs(Code code[SIDES], LineList old_lines) {
    spread_once(code, old_lines, 1, true);
    spread_once(code, old_lines, -1, true);
    spread_once(code, old_lines, 1, false);
    spread_once(code, old_lines, -1, false);
}

typedef struct {
    const Code *code;
    const LineList *lists;
} Candidates;

/* Scores a pair of equal lines for align_in_order. The weights put the evidence in order: making a pair at all
 * counts most, then having equal lines around it, and least having the same count. */
static unsigned score_equal(const void *context, size_t old_at, size_t new_at) {
    const Candidates *candidates = context;
    const Code *code = candidates->code;
    uint32_t old = candidates->lists[OLD].lines[old_at], new = candidates->lists[NEW].lines[new_at];
    if (!same_key(code, old, new))
        return 0;
    unsigned score = 32 + ran_equally_often(code, old, new);
    if (same_key(code, old - 1, new - 1))
        score += 4 + 2 * same_key(code, old - 2, new - 2);
    if (same_key(code, old + 1, new + 1))
        score += 4 + 2 * same_key(code, old + 2, new + 2);
    return score;
}

static void search(Code code[SIDES], const LineList lists[SIDES], unsigned depth);

static void search_unpaired(Code code[SIDES], const LineList lists[SIDES], unsigned depth) {
    LineList unpaired[SIDES] = {list_unpaired(&code[OLD], lists[OLD]), list_unpaired(&code[NEW], lists[NEW])};
    search(code, unpaired, depth);
    free(unpaired[OLD].lines);
    free(unpaired[NEW].lines);
}

/* No line of the lists is paired yet. */
static void search(Code code[SIDES], const LineList lists[SIDES], unsigned depth) {
    if (lists[OLD].count == 0 || lists[NEW].count == 0 || pair_if_all_equal(code, lists))
        return;
    if (depth == DEEPEST_SEARCH || !find_anchors(code, lists)) {
        align_in_order(code, lists, score_equal, &(Candidates){code, lists});
        return;
    }
    Gap gap;
    for (size_t at = 0; next_gap(code, lists, &at, &gap);)
        if (gap_is_closed(&gap))
            search(code, (LineList[]){gap.old, gap.after_previous}, depth + 1);
    spread_pairs(code, lists[OLD]);
    search_unpaired(code, lists, depth + 1);
}

void pair_equal_lines(Code code[SIDES], const LineList lists[SIDES]) {
    search_unpaired(code, lists, 0);
}

static LineList list_all(const Code *code) {
    LineList list = {xcalloc(code->line_count, sizeof *list.lines), code->line_count};
    for (uint32_t i = 0; i < list.count; i++)
        list.lines[i] = i;
    return list;
}

/* Only lines that follow each other in one function make a run. */
static KeyLists moved_run_keys(const Code code[SIDES], const LineList unpaired[SIDES]) {
    KeyLists keys = run_keys(code, unpaired, MOVED_RUN_LINES);
    for (Side side = OLD; side < SIDES; side++)
        for (size_t i = 0; i < unpaired[side].count; i++)
            for (uint32_t ahead = 1, first = unpaired[side].lines[i]; ahead < MOVED_RUN_LINES; ahead++)
                if (!is_free_neighbour(&code[side], first, first + ahead))
                    keys.keys[side][i] = 0;
    return keys;
}

/* The keys of the lines that are long enough to show a move by themselves. A fingerprint does not tell how long its
 * line is, so without text every line qualifies. */
static KeyLists moved_line_keys(const Code code[SIDES], const LineList all[SIDES]) {
    KeyLists keys = run_keys(code, all, 1);
    for (size_t i = 0; code[OLD].has_text && i < all[OLD].count; i++)
        if (code[OLD].lines[i].text_size < MOVED_LINE_LETTERS)
            keys.keys[OLD][i] = 0;
    return keys;
}

void pair_moved_lines(Code code[SIDES]) {
    LineList all[SIDES] = {list_all(&code[OLD]), list_all(&code[NEW])};
    LineList unpaired[SIDES] = {list_unpaired(&code[OLD], all[OLD]), list_unpaired(&code[NEW], all[NEW])};
    if (unpaired[OLD].count > 0 && unpaired[NEW].count > 0) {
        KeyLists runs = moved_run_keys(code, unpaired);
        pair_anchors(code, all, moved_line_keys(code, all));
        pair_anchors(code, unpaired, runs);
        spread_pairs(code, unpaired[OLD]);
    }
    for (Side side = OLD; side < SIDES; side++) {
        free(all[side].lines);
        free(unpaired[side].lines);
    }
}
