/* Rewrites the indexes in a row. */
#include "profile/build/renumber.h"

#include <stdlib.h>

void renumbering_free(Renumbering *to) {
    free(to->files);
    free(to->functions);
    free(to->nodes);
    free(to->runs);
}

Piece renumber_piece(const Renumbering *to, Piece piece) {
    piece.function = renumbered(to->functions, piece.function);
    piece.file = renumbered(to->files, piece.file);
    return piece;
}

Loop renumber_loop(const Renumbering *to, Loop loop) {
    loop.function = renumbered(to->functions, loop.function);
    loop.file = renumbered(to->files, loop.file);
    return loop;
}

Call renumber_call(const Renumbering *to, Call call) {
    call.caller = renumbered(to->functions, call.caller);
    call.callee = renumbered(to->functions, call.callee);
    call.file = renumbered(to->files, call.file);
    return call;
}

LineFact renumber_fact(const Renumbering *to, LineFact fact) {
    fact.function = renumbered(to->functions, fact.function);
    fact.file = renumbered(to->files, fact.file);
    return fact;
}

/* There is no line 0, so a place that was left zeroed is no place. */
static void renumber_place(const Renumbering *to, Place *place) {
    if (place->line == 0 || place->file == NO_INDEX)
        *place = (Place){.file = NO_INDEX};
    else
        place->file = to->files[place->file];
}

void renumber_process(const Renumbering *to, Process *process) {
    process->run = renumbered(to->runs, process->run);
    renumber_place(to, &process->heap_peak_place);
    for (size_t i = 0; i < process->line_heap_count; i++)
        renumber_place(to, &process->line_heaps[i].place);
    for (size_t i = 0; i < process->stop_count; i++)
        process->stops[i].node = renumbered(to->nodes, process->stops[i].node);
}
