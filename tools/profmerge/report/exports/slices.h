/* Divides a figure among the slices that it belongs to, for a format whose samples can have labels:
 *
 *     Division division = division_of(profile, TABLE_NODES, node, cost);
 *     while (division_next(&division))
 *         write(division.slice, division.part);
 */
#ifndef PROFMERGE_REPORT_EXPORTS_SLICES_H
#define PROFMERGE_REPORT_EXPORTS_SLICES_H

#include "profile/build/tables.h"

typedef struct {
    uint32_t slice; /* may be MAIN_SLICE */
    Amounts part;   /* of the stored measures only */

    /* The division's own. */
    const Portion *next, *end;
    Amounts rest;
} Division;

/* Divides those figures of a node, fact, piece or library cost that `whole` has. The parts add up to it. */
Division division_of(const Profile *profile, TableId table, uint32_t row, const Amounts whole);
/* Goes on to the next slice whose part is not all zeros. False if there is none. */
bool division_next(Division *division);

/* The piece that gives a line its count, or NO_INDEX if none does. */
uint32_t counted_piece(const Profile *profile, const Line *line);

#endif
