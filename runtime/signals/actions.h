/* The program's signal actions. For each signal that the program handles, the kernel knows only our entry, and the
 * program's own action is kept here. Once sampling has started, that is always so for the sampler's signal. All is
 * safe in a signal handler. */
#ifndef LINEPROF_RUNTIME_ACTIONS_H
#define LINEPROF_RUNTIME_ACTIONS_H

#include "base/system.h"

typedef void (*SignalHandler)(int, siginfo_t *, void *);

typedef struct {
    SignalHandler handler; /* null if the program has none */
    SignalMask mask;
    int flags;
    bool blocks_all;       /* the kernel's action does, whatever `mask` is, so that the frame can be moved */
    bool needs_lent_stack; /* the handler asks the kernel where the signal stack is, and must be on that one */
} Action;

void actions_queue_hooks(SignalHandler entry);

/* Puts the entry in front of the handlers that the program already has. Call it once the hooks are installed. */
void actions_take_over(void);

/* Readies every action for sampling, and claims the sampler's signal. False if that failed. */
bool actions_start_sampling(void);

/* The action for a signal that has come to the entry. The second also carries out SA_RESETHAND. */
Action actions_find(int signal);
Action actions_take(int signal);

/* The program's sigaction. */
int actions_change(int signal, const struct sigaction *wanted, struct sigaction *old);

#endif
