/* Keeps samples off the program's stacks, and the program's handlers off ours.
 *
 * Handling a sample takes kilobytes of stack. A fiber may not have that to spare, and the program's own signal stack
 * may be tiny, in use, or long since freed. So the only signal stack that the kernel knows for a sampled thread is one
 * that we *lend* it, and the program's is merely remembered. When the kernel puts a signal for the program on the lent
 * stack, the frame is moved to where it would otherwise have been.
 *
 * All is safe in a signal handler, and acts on the calling thread. Block every signal first, except for the hook and
 * the question. */
#ifndef LINEPROF_RUNTIME_STACKS_H
#define LINEPROF_RUNTIME_STACKS_H

#include "core/threads.h"

void stacks_queue_hooks(void);
void stacks_lend(Thread *thread);

/* The program's sigaltstack. Returns 0 or -errno. */
long stacks_change(const stack_t *stack, stack_t *old);

/* Whether the caller runs on a signal stack of the program's that the kernel does not know. */
bool stacks_is_on_program_stack(void);

/* If `frame` is on the lent stack, copies it to the stack that the program's handler is to run on. Returns how many
 * bytes further up the copy is, or 0. */
ptrdiff_t stacks_move_frame(char *frame, ucontext_t *interrupted, bool wants_signal_stack);

/* Call these around the program's handler. The kernel saves the thread's signal stack in the context, and restores it
 * from there. The handler must find the program's stack in it, and the kernel ours. */
void stacks_enter_handler(ucontext_t *interrupted);
void stacks_leave_handler(ucontext_t *interrupted);

#endif
