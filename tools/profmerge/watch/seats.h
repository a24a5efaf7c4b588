/* Keeps the waits of each thread apart until its label is final. Then they join those of the label, so that many short
 * threads take no more room than a few. */
#ifndef PROFMERGE_WATCH_SEATS_H
#define PROFMERGE_WATCH_SEATS_H

#include "watch/raw_view.h"
#include "watch/wait_tree.h"

/* The seats themselves are the watched process's. Start from `Seats seats = {0}`. */
typedef struct {
    const RawView *raw;      /* null until the first seat is taken */
    struct LeafList *leaves; /* for each seat */
    size_t count;
    size_t listed; /* how many nodes of the tree have been put in those lists */
} Seats;

/* Gives the seat of a thread that has this record in the raw file, or 0. The thread that had it before leaves it. */
uint32_t seats_take(Seats *seats, WaitTree *tree, RawView *raw, pid_t tid, uint64_t record);
/* Looks up the label of the thread in a seat once more. The raw file keeps it only briefly once the thread is gone. */
void seats_update_label(const Seats *seats, const WaitTree *tree, uint32_t seat);
/* The seat that a thread has, or had last, or 0. */
uint32_t seats_find(const WaitTree *tree, uint32_t tid);
void seats_free(Seats *seats);

#endif
