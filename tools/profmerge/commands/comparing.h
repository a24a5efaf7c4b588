/* What `diff` and `bench` have in common: their options, and the way from two profiles to a report and a status. */
#ifndef PROFMERGE_COMMANDS_COMPARING_H
#define PROFMERGE_COMMANDS_COMPARING_H

#include "commands/shared.h"
#include "report/bench/timings.h"

#define COMPARING_FORMATS "text|json|markdown"

/* clang-format off */
#define COMPARING_OPTIONS                                                                                              \
    {.name = "by", .value = "UNIT", .choices = "line|function|file|phase|thread",                                      \
     .help = "What a row is (default: line)"},                                                                         \
    {.name = "sort", .value = "COLUMN", .help = "Rank by this column (default: the largest share of any total)"},      \
    {.name = "rows", .letter = 'n', .value = "N",                                                                      \
     .help = "How many rows to show; 0 for all (default: 20, but 0 for JSON, phases and threads)"},                    \
    {.name = "annotate", .help = "Add the whole listing, with differences"},                                           \
    {.name = "function", .value = "NAME", .help = "Compare and gate this function alone; repeatable"},                 \
    {.name = "file", .value = "GLOB", .help = "Compare and gate these files alone; repeatable"},                       \
    {.name = "fail-above", .value = "COLUMN=LIMIT",                                                                    \
     .help = "Exit with 1 if the column's total grows by more, such as 2%, 1000 or 4MiB; repeatable"}
/* clang-format on */

typedef struct {
    const Arguments *args;
    DiffOptions options;
    Filter filter;
    Gates gates;
} Request;

/* A bad option is a usage error. Only `bench` has `timed` gates. Release with gates_free(&request.gates). */
Request comparing_request(const Arguments *args, bool timed);

/* Narrows both sides as args_load does, but a pattern need only match on one. Prints any error. */
bool comparing_narrow(const Arguments *args, Profile *const profiles[SIDES]);
/* Loads the two operands, and narrows them. Prints any error. Either way, release both with profile_free. */
bool comparing_load(const Arguments *args, Profile *profiles[SIDES]);

/* Writes the report and returns the exit status. `timings` is null for `diff`. For `bench`, the profiles are both null
 * if there is no line diff, and then no gate may name a column. */
int comparing_report(Request *request, Profile *const profiles[SIDES], Timings *timings);

#endif
