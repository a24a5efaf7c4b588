/* Alignment in order by dynamic programming, and the gaps between paired lines. */
#include "report/diff/matching/align.h"

#include "base/memory.h"
#include "base/number.h"

typedef struct {
    size_t start[SIDES], size[SIDES];
    /* The best total score of the window's lines from old line i and new line j on. */
    unsigned best[ALIGN_WINDOW + 1][ALIGN_WINDOW + 1];
} Window;

static void score_window(Window *window, Score *score, const void *context) {
    for (size_t j = 0; j <= window->size[NEW]; j++)
        window->best[window->size[OLD]][j] = 0;
    for (size_t i = window->size[OLD]; i-- > 0;) {
        window->best[i][window->size[NEW]] = 0;
        for (size_t j = window->size[NEW]; j-- > 0;) {
            unsigned paired =
                window->best[i + 1][j + 1] + score(context, window->start[OLD] + i, window->start[NEW] + j);
            unsigned skipped = (unsigned)max_u64(window->best[i + 1][j], window->best[i][j + 1]);
            window->best[i][j] = (unsigned)max_u64(paired, skipped);
        }
    }
}

/* Pairs the lines along the best alignment until either side reaches its `limit`, and moves the window's start
 * there. */
static void follow_path(Code code[SIDES], const LineList lists[SIDES], Window *window, const size_t limit[SIDES]) {
    size_t i = 0, j = 0;
    while (i < limit[OLD] && j < limit[NEW]) {
        unsigned best = window->best[i][j];
        bool may_skip_old = best == window->best[i + 1][j], may_skip_new = best == window->best[i][j + 1];
        size_t old_at = window->start[OLD] + i, new_at = window->start[NEW] + j;
        if (!may_skip_old && !may_skip_new) {
            pair_lines(code, lists[OLD].lines[old_at], lists[NEW].lines[new_at]);
            i++;
            j++;
        } else if (may_skip_old && (!may_skip_new || lists[OLD].count - old_at > lists[NEW].count - new_at)) {
            i++;
        } else {
            j++;
        }
    }
    window->start[OLD] += i;
    window->start[NEW] += j;
}

void align_in_order(Code code[SIDES], const LineList lists[SIDES], Score *score, const void *context) {
    Window *window = xmalloc(sizeof *window);
    window->start[OLD] = window->start[NEW] = 0;
    while (window->start[OLD] < lists[OLD].count && window->start[NEW] < lists[NEW].count) {
        /* The lines after a window could change the best alignment near its end. So only the first half of the
         * window is paired, and the next window starts there. */
        size_t limit[SIDES];
        for (Side side = OLD; side < SIDES; side++) {
            size_t left = lists[side].count - window->start[side];
            window->size[side] = min_u64(left, ALIGN_WINDOW);
            limit[side] = left > ALIGN_WINDOW ? ALIGN_WINDOW / 2 : left;
        }
        score_window(window, score, context);
        follow_path(code, lists, window, limit);
    }
    free(window);
}

static int compare_indexes(const void *a, const void *b) {
    return compare_u64(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Where the partner of an old line stands in the new list; null if it is not in it. */
static uint32_t *find_partner(const Code code[SIDES], LineList list, uint32_t old) {
    return bsearch(&code[OLD].lines[old].partner, list.lines, list.count, sizeof *list.lines, compare_indexes);
}

static LineList unpaired_from(const Code *code, LineList list, size_t begin) {
    size_t end = begin;
    while (end < list.count && !is_paired(code, list.lines[end]))
        end++;
    return list_part(list, begin, end);
}

static LineList unpaired_up_to(const Code *code, LineList list, size_t end) {
    size_t begin = end;
    while (begin > 0 && !is_paired(code, list.lines[begin - 1]))
        begin--;
    return list_part(list, begin, end);
}

bool next_gap(const Code code[SIDES], const LineList lists[SIDES], size_t *at, Gap *gap) {
    LineList old = lists[OLD], new = lists[NEW];
    size_t begin = *at;
    while (begin < old.count && is_paired(&code[OLD], old.lines[begin]))
        begin++;
    if (begin == old.count)
        return false;
    *gap = (Gap){.old = unpaired_from(&code[OLD], old, begin)};
    *at = begin + gap->old.count;

    const uint32_t *previous = begin > 0 ? find_partner(code, new, old.lines[begin - 1]) : NULL;
    if (previous || begin == 0)
        gap->after_previous = unpaired_from(&code[NEW], new, previous ? (size_t)(previous - new.lines) + 1 : 0);
    const uint32_t *next = *at < old.count ? find_partner(code, new, old.lines[*at]) : NULL;
    if (next || *at == old.count)
        gap->before_next = unpaired_up_to(&code[NEW], new, next ? (size_t)(next - new.lines) : new.count);
    return true;
}
