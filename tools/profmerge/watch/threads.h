/* The threads of one watched process: which there are, their children, where they wait and for whom. */
#ifndef PROFMERGE_WATCH_THREADS_H
#define PROFMERGE_WATCH_THREADS_H

#include "watch/holders.h"
#include "watch/seats.h"

typedef struct Threads {
    pid_t pid;
    WaitTree waits;
    Holders holders;
    Seats seats;
    struct Thread *items; /* sorted by id */
    size_t count;
    uint32_t total; /* how many threads were ever listed */
} Threads;

Threads threads_new(pid_t pid, WatchedProcess *entry, WaitBudget *budget);
/* Brings the list up to date. Here and below, `interval_ns` is the time since the last reading. */
void threads_relist(Threads *threads, uint64_t interval_ns);
void threads_read_waits(Threads *threads, RawView *raw, uint64_t interval_ns);
/* Charges nothing for the time since the last reading. */
void threads_skip_time(Threads *threads);
/* Appends to the list. */
void threads_list_children(Threads *threads, IdList *children);
/* A thread other than the first, or 0. */
pid_t threads_any_other(const Threads *threads);
/* Call it when all the threads have ended, or when watching stops. `raw` may be null. */
void threads_close(Threads *threads, RawView *raw, uint64_t interval_ns);

#endif
