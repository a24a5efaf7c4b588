/* Prints what is wrong with each row of the table of measures, and then how many rows it read. */
#include "profile/measures.h"

#include <stdio.h>

static const char *fault_of(Measure measure) {
    const MeasureRow *row = &measures[measure];
    if (!row->name || !row->description)
        return "has no name or no description";
    if (measure_named(row->name, ALL_MEASURES) != measure)
        return "has the name of another";
    if ((row->role != ROLE_DETAIL && !row->heading) || (row->role == ROLE_COLUMN && !row->label))
        return "is shown, but has no heading or no label";
    if ((row->owner == OWNER_NONE) != (row->parts != 0) || (row->with_callees && !row->parts))
        return "must be either stored or a sum of parts";
    if (row->owner == OWNER_PATH && row->merge == MERGE_MAX)
        return "belongs to calling paths, so it must add up";
    /* A small change elsewhere can move the moment of the peak, and with it every figure that is taken then. */
    if (row->role == ROLE_COLUMN && !row->with_callees && row->merge != MERGE_PEAK && !row->diff_rank)
        return "has no diff_rank, so diff would overlook a change in it";
    FOR_EACH_MEASURE (part, row->parts)
        if (measures[part].owner != OWNER_PATH || measures[part].quantity != row->quantity)
            return "has a part that calling paths do not store, or that is of another quantity";
    return NULL;
}

int main(void) {
    int rows = 0;
    FOR_EACH_MEASURE (measure, ALL_MEASURES) {
        if (fault_of(measure))
            printf("measure %d %s\n", measure, fault_of(measure));
        rows++;
    }
    printf("read %s rows\n", rows == MEASURE_LIMIT ? "all" : "only some");
}
