/* One project function as Clang emitted it, while its pieces, loops and calls are found. */
#ifndef PLUGIN_MARK_SURVEY_H
#define PLUGIN_MARK_SURVEY_H

#include "ir/segments.h"

/* Code that counts, and where it is in the source. pieces.c decides which points become pieces. */
typedef struct {
    FilePosition where;
    uint32_t function; /* see source_function_at */
    uint32_t copy;     /* of a member initializer, which one function may run in several places */
    uint32_t segment;
    uint32_t order;    /* in which it was found */
    bool at_scope_end; /* it may be a clean-up of an enclosing statement */
} Point;

typedef struct {
    Unit *unit;
    LLVMValueRef function;
    uint32_t index; /* in unit->functions */
    Cut cut;
    Tally *tallies; /* of each segment; 0 while nothing asks for it */
    LIST(Point) points;
} Survey;

/* The tally of how often a segment runs. Asking for it makes the segment get a marker. */
static inline Tally survey_tally(Survey *survey, uint32_t segment) {
    if (!survey->tallies[segment])
        survey->tallies[segment] = unit_new_tally(survey->unit);
    return survey->tallies[segment];
}

static inline void survey_add_point(Survey *survey, FilePosition where, uint32_t segment, bool at_scope_end) {
    LIST_ADD(survey->points, (Point){where, survey->index, 0, segment, survey->points.count, at_scope_end});
}

void find_counted_code(Survey *survey); /* counted_code.c */
void find_loops(Survey *survey);        /* loops.c */

#endif
