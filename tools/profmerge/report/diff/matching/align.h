/* Two tools for pairing the lines of an old list with those of a new one: aligning the lists in order, and finding
 * the gaps between lines that are already paired. */
#ifndef PROFMERGE_REPORT_DIFF_MATCHING_ALIGN_H
#define PROFMERGE_REPORT_DIFF_MATCHING_ALIGN_H

#include "report/diff/matching/code.h"

/* Lists of up to this many lines are aligned whole. Longer ones are aligned a window of this size at a time, which
 * keeps the time linear. */
enum { ALIGN_WINDOW = 96 };

/* How well the lines at these positions of their lists go together; 0 if they must not be paired. */
typedef unsigned Score(const void *context, size_t old_at, size_t new_at);

/* Pairs the lines of two lists, all unpaired so far, in the order that they have and for the highest total score. */
void align_in_order(Code code[SIDES], const LineList lists[SIDES], Score *score, const void *context);

/* A run of unpaired old lines, and the unpaired new lines that stand where it stood. If old A x B became A y B, the
 * run is x, and both of the other lists are y. They differ if A and B have moved apart. */
typedef struct {
    LineList old;
    LineList after_previous; /* those after the partner of the line before the run; may be empty */
    LineList before_next;    /* those before the partner of the line after the run; may be empty */
} Gap;

/* Finds the next gap from position *at of the old list, and moves *at past it. The gap's lists point into `lists`. */
bool next_gap(const Code code[SIDES], const LineList lists[SIDES], size_t *at, Gap *gap);

/* Whether the run has the same two neighbours on both sides. */
static inline bool gap_is_closed(const Gap *gap) {
    return gap->after_previous.count > 0 && gap->before_next.count > 0 &&
           gap->after_previous.lines == gap->before_next.lines;
}

#endif
