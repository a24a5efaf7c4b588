/* Rewrites the indexes in a row after the tables that it refers to have moved. Private to the builder. */
#ifndef PROFMERGE_PROFILE_BUILD_RENUMBER_H
#define PROFMERGE_PROFILE_BUILD_RENUMBER_H

#include "profile/model.h"

/* For each table, the new index of each old one. The owner frees them with renumbering_free. */
typedef struct {
    uint32_t *files, *functions, *nodes, *runs;
} Renumbering;

void renumbering_free(Renumbering *to);

/* NO_INDEX stays NO_INDEX. */
static inline uint32_t renumbered(const uint32_t *to, uint32_t index) {
    return index == NO_INDEX ? NO_INDEX : to[index];
}

Piece renumber_piece(const Renumbering *to, Piece piece);
Loop renumber_loop(const Renumbering *to, Loop loop);
Call renumber_call(const Renumbering *to, Call call);
LineFact renumber_fact(const Renumbering *to, LineFact fact);
void renumber_process(const Renumbering *to, Process *process);

#endif
