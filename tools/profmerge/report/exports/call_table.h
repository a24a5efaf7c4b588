/* A profile as each function's own costs by line and its calls by line and callee, which is how
 * Callgrind sees a program. */
#ifndef PROFMERGE_REPORT_EXPORTS_CALL_TABLE_H
#define PROFMERGE_REPORT_EXPORTS_CALL_TABLE_H

#include "profile/model.h"

typedef struct {
    uint32_t function, file, line; /* NO_INDEX, NO_INDEX and 0 outside the project */
    uint32_t callee;               /* NO_INDEX for the line's own cost */
} CallKey;

/* A line's own cost, or its calls of one function. The rows of the calls into a function add up to the function's
 * calls and totals. For that, calls from outside the project have rows too, except for a function such as main that
 * has no other call. A recursive call has a count but no cost. */
typedef struct {
    CallKey key;
    uint64_t calls; /* at least 1 if there is a callee */
    Amounts amounts;
} CallRow;

/* Sorted by key. The caller frees them. */
CallRow *call_table_of(const Profile *profile, size_t *count);

#endif
