/* One project function as Clang emitted it, while its pieces, loops and calls are found. */
#ifndef PLUGIN_SURVEY_H
#define PLUGIN_SURVEY_H

#include "segments.h"

/* Code that counts, at a place in the source. */
typedef struct {
    Place place;
    uint32_t segment;
    uint32_t order;    /* in which it was found */
    bool at_scope_end; /* it may be a clean-up of an enclosing statement */
} Point;

typedef struct {
    Unit *unit;
    LLVMValueRef function;
    uint32_t index; /* in unit->functions */
    Cut cut;
    Figure *figures; /* of each segment; 0 while nothing asks for it */
    LIST(Point) points;
} Survey;

/* pieces.c: records the function's pieces, loops and calls, and marks the segments that they need. */
void survey_function(Unit *unit, LLVMValueRef function, uint32_t index);
Figure survey_figure(Survey *survey, uint32_t segment);
void survey_add_point(Survey *survey, Place place, uint32_t segment, bool at_scope_end);

void find_counted_code(Survey *survey); /* which_code.c */
void find_loops(Survey *survey);        /* loops.c */

#endif
