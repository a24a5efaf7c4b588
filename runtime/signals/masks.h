/* Lets the program block the sampler's signal as if it were its own.
 *
 * A block is usually *hidden*: the program is told that the signal is blocked, but the kernel is not. So a thread that
 * blocks everything is still sampled, and no sample is left pending, where it could end a ppoll or be read by sigwait.
 *
 * The kernel and libc save and restore masks out of our sight, as in sigsetjmp and getcontext, so a hidden block must
 * travel in the mask itself. It is kept as a block of SIGSTKFLT, the *stand-in*, which the kernel never sends. Each
 * thread remembers whether the program last meant that signal, the sampler's, or both.
 *
 * A block is *real* if the program has a handler for either signal, or if a signal of its own is waiting. The thread
 * is then not sampled.
 *
 * A *seen* mask is the program's view, and a *kernel* mask is the one in force. All is safe in a signal handler, and
 * acts on the calling thread. */
#ifndef LINEPROF_RUNTIME_MASKS_H
#define LINEPROF_RUNTIME_MASKS_H

#include "base/system.h"
#include "time/sampler.h"

#define STAND_IN_SIGNAL SIGSTKFLT
#define SHARED_SIGNALS (signal_bit(SAMPLE_SIGNAL) | signal_bit(STAND_IN_SIGNAL))

/* Says whether blocks may be hidden from now on, in any thread. If not, the caller's own is made real. */
void masks_allow_hiding(bool is_allowed);

SignalMask masks_as_seen(SignalMask kernel);
bool masks_hides_block(SignalMask kernel);
bool masks_block_is_real(void);

/* Whether a kernel mask can be put in force as it is, with no call to masks_prepare. */
bool masks_is_prepared(SignalMask kernel);

/* Each returns the kernel mask for a seen one, and stops or restarts sampling to suit it. The second never hides.
 * Block every signal first, and put the result in force next. */
SignalMask masks_prepare(SignalMask seen);
SignalMask masks_prepare_real(SignalMask seen);

/* Sends one of the program's signals again, to stay pending under a real block. */
void masks_send_again(const siginfo_t *info);

/* A new program must inherit a real block. The first call makes it so, and returns whether it had been hidden. Pass
 * that to the second if the thread goes on. */
bool masks_reveal(void);
void masks_conceal(bool was_hidden);

/* A new thread inherits its creator's kernel mask, and must be told what the stand-in means in it. */
SignalMask masks_meaning(void);
void masks_inherit(SignalMask inherited);

/* Like masks_prepare, for a thread that has just begun to be sampled. */
SignalMask masks_prepare_first(SignalMask kernel);

#endif
