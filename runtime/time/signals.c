/* Shares SIGURG between the sampler and the program. */
#include "time/signals.h"

#include "base/hooks.h"
#include "base/lock.h"
#include "core/fork_check.h"
#include "store/process.h"
#include "time/sampler.h"

#include <ucontext.h>

static struct sigaction program_action; /* guarded by the tables' lock */
static _Thread_local bool is_hidden;

static int (*real_sigaction)(int, const struct sigaction *, struct sigaction *);
static int (*real___sigaction)(int, const struct sigaction *, struct sigaction *);

_Static_assert(sizeof(sigset_t) >= sizeof(SignalMask) && SAMPLE_SIGNAL <= 64, "the first word of a set has our signal");

static SignalMask *mask_in(sigset_t *set) {
    return (SignalMask *)set;
}

static bool names_signal(const sigset_t *set) {
    return *(const SignalMask *)set & signal_bit(SAMPLE_SIGNAL);
}

static bool is_handler(sighandler_t handler) {
    return handler != SIG_DFL && handler != SIG_IGN;
}

static bool program_has_handler(void) {
    return is_handler(OBSERVE(program_action.sa_handler));
}

static bool is_really_blocked(void) {
    return change_signal_mask(SIG_BLOCK, 0) & signal_bit(SAMPLE_SIGNAL);
}

static void make_block_real(void) {
    sampler_suspend_thread();
    change_signal_mask(SIG_BLOCK, signal_bit(SAMPLE_SIGNAL));
    is_hidden = false;
}

static void hide_block(void) {
    is_hidden = true;
    change_signal_mask(SIG_UNBLOCK, signal_bit(SAMPLE_SIGNAL));
}

/* The handler. */

/* A real signal has come while the program believes that it is blocked. So block it in fact, and send it again, to
 * stay pending as the program expects. */
static void put_off(siginfo_t *info, ucontext_t *interrupted) {
    make_block_real();
    *mask_in(&interrupted->uc_sigmask) |= signal_bit(SAMPLE_SIGNAL);
    long pid = SYS(SYS_getpid);
    if (info->si_code == SI_TKILL)
        SYS(SYS_rt_tgsigqueueinfo, pid, SYS(SYS_gettid), SAMPLE_SIGNAL, info);
    else if (SYS(SYS_rt_sigqueueinfo, pid, SAMPLE_SIGNAL, info) < 0) /* only the main thread may name a sender */
        SYS(SYS_kill, pid, SAMPLE_SIGNAL);
}

static void pass_to_program(siginfo_t *info, ucontext_t *interrupted) {
    SignalMask mask = lock_tables();
    struct sigaction action = program_action;
    if (action.sa_flags & SA_RESETHAND && is_handler(action.sa_handler))
        program_action.sa_handler = SIG_DFL;
    unlock_tables(mask);
    if (!is_handler(action.sa_handler))
        return;
    mask = *mask_in(&interrupted->uc_sigmask) | *mask_in(&action.sa_mask);
    change_signal_mask(SIG_SETMASK, action.sa_flags & SA_NODEFER ? mask : mask | signal_bit(SAMPLE_SIGNAL));
    action.sa_sigaction(SAMPLE_SIGNAL, info, interrupted); /* the kernel passes these to a plain handler too */
}

static void handle_signal(int signal, siginfo_t *info, void *context) {
    (void)signal;
    ucontext_t *interrupted = context;
    fork_catch_up();
    if (sampler_sent(info))
        sampler_take(arch_interrupted_pc(interrupted));
    else if (is_hidden && process_is_self())
        put_off(info, interrupted);
    else
        pass_to_program(info, interrupted);
}

/* A sample interrupts no system call, so SA_RESTART is the program's to choose. */
static bool install_handler(void) {
    struct sigaction action = {.sa_sigaction = handle_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (!program_has_handler() || program_action.sa_flags & SA_RESTART)
        action.sa_flags |= SA_RESTART;
    *mask_in(&action.sa_mask) = ALL_SIGNALS;
    return real_sigaction(SAMPLE_SIGNAL, &action, NULL) == 0;
}

bool signals_install_handler(void) {
    return real_sigaction(SAMPLE_SIGNAL, NULL, &program_action) == 0 && install_handler();
}

/* The program's action. */

static int hooked_sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
    if (signal != SAMPLE_SIGNAL || !sampler_has_started())
        return real_sigaction(signal, action, old);
    fork_catch_up();
    struct sigaction wanted = action ? *action : (struct sigaction){0};
    bool is_self = process_is_self();
    if (action && is_self && is_hidden && is_handler(wanted.sa_handler))
        make_block_real();
    SignalMask mask = lock_tables();
    struct sigaction previous = program_action;
    if (action && is_self) {
        program_action = wanted;
        install_handler();
    } else if (action) {
        real_sigaction(signal, &wanted, NULL);
    }
    unlock_tables(mask);
    if (old)
        *old = previous;
    return 0;
}

static sighandler_t set_handler(sighandler_t (*real)(int, sighandler_t), int signal, sighandler_t handler, int flags) {
    if (signal != SAMPLE_SIGNAL || handler == SIG_ERR)
        return real(signal, handler);
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;
    return hooked_sigaction(signal, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

#define SIGNAL_HOOK(name, flags)                                          \
    static sighandler_t (*real_##name)(int, sighandler_t);                \
    static sighandler_t hooked_##name(int signal, sighandler_t handler) { \
        return set_handler(real_##name, signal, handler, (int)(flags));   \
    }

SIGNAL_HOOK(signal, SA_RESTART)
SIGNAL_HOOK(bsd_signal, SA_RESTART)
SIGNAL_HOOK(ssignal, SA_RESTART)
SIGNAL_HOOK(sysv_signal, SA_RESETHAND | SA_NODEFER)
SIGNAL_HOOK(__sysv_signal, SA_RESETHAND | SA_NODEFER)

/* The program's mask. */

/* Called as the program is about to block the signal. True if the block is to be hidden. */
static bool hides_new_block(void) {
    if (is_really_blocked() || !process_is_self()) /* inside a handler, a hidden block would outlast its return */
        return false;
    is_hidden = !program_has_handler();
    if (!is_hidden)
        sampler_suspend_thread();
    return is_hidden;
}

static int change_mask(int (*real)(int, const sigset_t *, sigset_t *), int how, const sigset_t *set, sigset_t *old) {
    bool was_hidden = is_hidden;
    bool blocks = set && (how == SIG_BLOCK || how == SIG_SETMASK) && names_signal(set);
    bool unblocks = set && how == (names_signal(set) ? SIG_UNBLOCK : SIG_SETMASK);
    sigset_t without;
    if (blocks && sampler_has_started() && hides_new_block()) {
        without = *set;
        *mask_in(&without) &= ~signal_bit(SAMPLE_SIGNAL);
        set = &without;
    }
    if (unblocks && is_hidden && process_is_self())
        is_hidden = false;
    int result = real(how, set, old);
    if (result == 0 && old && was_hidden)
        *mask_in(old) |= signal_bit(SAMPLE_SIGNAL);
    if (unblocks)
        sampler_resume_thread();
    return result;
}

#define MASK_HOOK(name)                                                     \
    static int (*real_##name)(int, const sigset_t *, sigset_t *);           \
    static int hooked_##name(int how, const sigset_t *set, sigset_t *old) { \
        return change_mask(real_##name, how, set, old);                     \
    }

MASK_HOOK(sigprocmask)
MASK_HOOK(pthread_sigmask)

/* System V's way to set both the action and the mask. */
static sighandler_t (*real_sigset)(int, sighandler_t);

static sighandler_t hooked_sigset(int signal, sighandler_t handler) {
    if (signal != SAMPLE_SIGNAL)
        return real_sigset(signal, handler);
    struct sigaction action = {.sa_handler = handler}, old_action;
    sigset_t set = {0}, old_set;
    *mask_in(&set) = signal_bit(signal);
    if (hooked_sigaction(signal, handler == SIG_HOLD ? NULL : &action, &old_action) != 0 ||
        hooked_sigprocmask(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, &set, &old_set) != 0)
        return SIG_ERR;
    return names_signal(&old_set) ? SIG_HOLD : old_action.sa_handler;
}

bool signals_block_is_hidden(void) {
    return is_hidden;
}

void signals_inherit(bool hidden) {
    is_hidden = hidden;
}

bool signals_before_exec(void) {
    if (!is_hidden || !process_is_self())
        return false;
    make_block_real();
    return true;
}

void signals_after_exec(bool was_hidden) {
    if (!was_hidden)
        return;
    hide_block();
    sampler_resume_thread();
}

/* The signal stack. Handling a sample takes kilobytes of stack, which a fiber may not have to spare. So a thread
 * that has no signal stack gets one of ours, which is hidden from the program. */

static void lend_signal_stack(Thread *thread) {
    stack_t present = {0}, ours = {.ss_sp = thread->signal_stack, .ss_size = sizeof thread->signal_stack};
    if (SYS(SYS_sigaltstack, NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        SYS(SYS_sigaltstack, &ours, NULL);
}

static int (*real_sigaltstack)(const stack_t *, stack_t *);

static int hooked_sigaltstack(const stack_t *stack, stack_t *old) {
    int result = real_sigaltstack(stack, old);
    Thread *thread = thread_known();
    if (result != 0 || !thread || !sampler_has_started())
        return result;
    if (old && old->ss_sp == thread->signal_stack)
        *old = (stack_t){.ss_flags = SS_DISABLE};
    if (stack)
        lend_signal_stack(thread);
    return result;
}

static OUT_OF_LINE void let_samples_through(Thread *thread) {
    lend_signal_stack(thread);
    if (!is_really_blocked())
        return;
    if (program_has_handler())
        sampler_suspend_thread();
    else
        hide_block();
}

/* Every bind comes through here, so what happens only once for a thread is kept out of line. */
void signals_start_thread(Thread *thread) {
    if (sampler_start_thread(thread))
        let_samples_through(thread);
}

bool signals_queue_hooks(void) {
    /* A sanitizer has kept the addresses of libc's functions, and would go past the hooks. */
    Definition first;
    if (!objects_find("sigaction", &first) || !object_is_libc(&first.object))
        return false;
    HOOK_LIBC(sigaction);
    hook_libc("__sigaction", (void *)hooked_sigaction, (void *)&real___sigaction);
    HOOK_LIBC(signal);
    HOOK_LIBC(bsd_signal);
    HOOK_LIBC(ssignal);
    HOOK_LIBC(sysv_signal);
    HOOK_LIBC(__sysv_signal);
    HOOK_LIBC(sigset);
    HOOK_LIBC(sigprocmask);
    HOOK_LIBC(pthread_sigmask);
    HOOK_LIBC(sigaltstack);
    return true;
}
