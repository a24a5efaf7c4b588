/* Lays two versions of a file side by side. Lines can move, so not every pair of partners can share a row. The
 * largest set of pairs that are in the same order in both versions does: it is called the *spine*. All other lines
 * are fitted in between. */
#include "report/diff/side_by_side.h"

typedef struct {
    const Comparison *comparison;
    uint32_t file[SIDES];
    uint32_t next[SIDES]; /* the first line that is not listed yet */
    SideBySide listing;
} Layout;

static const SourceFile *file_of(const Layout *layout, Side side) {
    return layout->file[side] == NO_INDEX ? NULL : &layout->comparison->profile[side]->files[layout->file[side]];
}

static uint32_t line_count_of(const Layout *layout, Side side) {
    const SourceFile *file = file_of(layout, side);
    return file ? file->line_count : 0;
}

static LinePartner partner_of(const Layout *layout, Side side, uint32_t line) {
    return line_partner(layout->comparison->matching, side, (Place){layout->file[side], line});
}

/* The pairs between the two files, in the new one's order. */
static SideBySide pairs_within(const Layout *layout) {
    SideBySide pairs = {0};
    for (uint32_t line = 1; line <= line_count_of(layout, NEW); line++) {
        Place old = partner_of(layout, NEW, line).place;
        if (old.file == layout->file[OLD] && old.line >= 1 && old.line <= line_count_of(layout, OLD))
            *ARRAY_PUSH(pairs.entries, pairs.count) = (LinePair){{old.line, line}};
    }
    return pairs;
}

/* Finds the spine, which is a longest increasing subsequence of the old line numbers, by patience sorting. Among the
 * sequences of n + 1 pairs that are in order so far, tops[n] is the last pair of the one that ends on the lowest old
 * line. */
static SideBySide longest_ordered(SideBySide pairs) {
    size_t *tops = xcalloc(pairs.count, sizeof *tops), *previous = xcalloc(pairs.count, sizeof *previous);
    size_t longest = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        size_t low = 0, high = longest;
        while (low < high) {
            size_t middle = low + ((high - low) / 2);
            if (pairs.entries[tops[middle]].line[OLD] < pairs.entries[i].line[OLD])
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low > 0 ? tops[low - 1] : 0;
        tops[low] = i;
        longest += low == longest;
    }
    SideBySide spine = {xcalloc(longest, sizeof *spine.entries), longest};
    for (size_t at = longest, pair = longest ? tops[longest - 1] : 0; at-- > 0; pair = previous[pair])
        spine.entries[at] = pairs.entries[pair];
    free(tops);
    free(previous);
    return spine;
}

static void list_next(Layout *layout, bool old, bool new) {
    LinePair *entry = ARRAY_PUSH(layout->listing.entries, layout->listing.count);
    entry->line[OLD] = old ? layout->next[OLD]++ : 0;
    entry->line[NEW] = new ? layout->next[NEW]++ : 0;
}

static bool equal_without_code(const Layout *layout, uint32_t old, uint32_t new) {
    return file_of(layout, OLD)->fingerprints[old - 1] == file_of(layout, NEW)->fingerprints[new - 1] &&
           partner_of(layout, OLD, old).status == LINE_NO_CODE && partner_of(layout, NEW, new).status == LINE_NO_CODE;
}

/* Lists the lines of both sides up to the next pair of the spine. Blank lines and comments that are equal at the
 * start or the end of both stretches share rows. Between those come the other old lines, and then the other new
 * ones. */
static void list_up_to(Layout *layout, uint32_t old_end, uint32_t new_end) {
    const uint32_t *next = layout->next;
    while (next[OLD] < old_end && next[NEW] < new_end && equal_without_code(layout, next[OLD], next[NEW]))
        list_next(layout, true, true);
    uint32_t tail = 0;
    while (next[OLD] + tail < old_end && next[NEW] + tail < new_end &&
           equal_without_code(layout, old_end - tail - 1, new_end - tail - 1))
        tail++;
    while (next[OLD] + tail < old_end)
        list_next(layout, true, false);
    while (next[NEW] + tail < new_end)
        list_next(layout, false, true);
    for (; tail > 0; tail--)
        list_next(layout, true, true);
}

SideBySide align_file(const Comparison *comparison, uint32_t old_file, uint32_t new_file) {
    Layout layout = {.comparison = comparison, .file = {old_file, new_file}, .next = {1, 1}};
    SideBySide pairs = pairs_within(&layout), spine = longest_ordered(pairs);
    for (size_t i = 0; i < spine.count; i++) {
        list_up_to(&layout, spine.entries[i].line[OLD], spine.entries[i].line[NEW]);
        list_next(&layout, true, true);
    }
    list_up_to(&layout, line_count_of(&layout, OLD) + 1, line_count_of(&layout, NEW) + 1);
    free(pairs.entries);
    free(spine.entries);
    return layout.listing;
}
