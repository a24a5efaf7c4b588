// However a mask comes into force, the program sees the one that it set, meets no sample, and gets its own SIGURG.
// Without a handler for SIGURG, the thread is sampled all the while.
// RUN: %clang -O2 -D_GNU_SOURCE -Wno-deprecated-declarations %s -o plain && ./plain && ./plain handled
// RUN: %cc -O2 -D_GNU_SOURCE -Wno-deprecated-declarations %s -o app && ./app && %expect %s
// RUN: profmerge summary | not grep -i 'samples miss\|could not be sampled'
// RUN: ./app handled
#include "../Inputs/signals.h"
#include <setjmp.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <threads.h>
#include <ucontext.h>

static volatile int urgent;
static sigjmp_buf target;
static ucontext_t home, fiber;

static void count_urgent(int signal) {
    urgent += signal == SIGURG;
}

static void require_unblocked(void) {
    REQUIRE(!is_blocked(SIGURG) && !is_blocked(SIGSTKFLT));
    sighandler_t usual = signal(SIGURG, count_urgent);
    urgent = 0;
    raise(SIGURG);
    REQUIRE(urgent == 1);
    signal(SIGURG, usual);
    burn_ms(8);
}

static void work_in_handler(int signal, siginfo_t *info, void *context) {
    REQUIRE(info && is_blocked(signal) && !sigismember(&((ucontext_t *)context)->uc_sigmask, SIGURG));
    work_and_find_no_signal(); // expect total_ns>=8e7
}

static void block_all(int signal, siginfo_t *info, void *context) {
    REQUIRE(signal && info && context);
    change_mask(SIG_BLOCK, every_signal());
}

static void unblock_all(int signal, siginfo_t *info, void *context) {
    REQUIRE(signal && info && sigismember(&((ucontext_t *)context)->uc_sigmask, SIGURG));
    change_mask(SIG_SETMASK, only(0));
}

static void block_after_return(int signal, siginfo_t *info, void *context) {
    REQUIRE(signal && info);
    sigaddset(&((ucontext_t *)context)->uc_sigmask, SIGURG);
}

static void raise_with(void (*handler)(int, siginfo_t *, void *), int flags, sigset_t mask) {
    handle(SIGUSR1, handler, flags, mask);
    raise(SIGUSR1);
}

static void through_handlers(void) {
    raise_with(work_in_handler, 0, every_signal());
    raise_with(work_in_handler, SA_ONSTACK, every_signal());
    raise_with(work_in_handler, 0, only(SIGURG));
    raise_with(block_all, 0, only(0));
    require_unblocked();
    raise_with(block_after_return, 0, only(0));
    raise_with(unblock_all, 0, only(0));
    REQUIRE(!is_blocked(SIGSTKFLT));
    work_and_find_no_signal(); // expect total_ns>=2e7
    change_mask(SIG_UNBLOCK, only(SIGURG));
    require_unblocked();
}

static void through_jumps(void) {
    if (!sigsetjmp(target, 1)) {
        change_mask(SIG_BLOCK, every_signal());
        siglongjmp(target, 1);
    }
    require_unblocked();
    change_mask(SIG_BLOCK, every_signal());
    if (!sigsetjmp(target, 1)) {
        change_mask(SIG_SETMASK, only(0));
        siglongjmp(target, 1);
    }
    work_and_find_no_signal(); // expect total_ns>=2e7
    change_mask(SIG_SETMASK, only(0));
}

static void run_fiber(void) {
    work_and_find_no_signal(); // expect total_ns>=2e7
    swapcontext(&fiber, &home);
    work_and_find_no_signal(); // expect total_ns>=2e7
}

static void through_contexts(void) {
    static char stack[1 << 16];
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_sigmask = every_signal();
    fiber.uc_link = &home;
    makecontext(&fiber, run_fiber, 0);
    for (int i = 0; i < 2; i++) {
        swapcontext(&home, &fiber);
        REQUIRE(!is_blocked(SIGURG));
    }
    require_unblocked();
}

static void through_older_calls(void) {
    int old = sigblock(~0);
    work_and_find_no_signal(); // expect total_ns>=2e7
    REQUIRE(sigsetmask(old) & 1 << (SIGURG - 1));
    REQUIRE(sighold(SIGURG) == 0);
    work_and_find_no_signal(); // expect total_ns>=2e7
    REQUIRE(sigrelse(SIGURG) == 0);
    sigset_t all = every_signal();
    REQUIRE(syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, NULL, 8) == 0);
    work_and_find_no_signal(); // expect total_ns>=2e7
    change_mask(SIG_SETMASK, only(SIGSTKFLT));
    REQUIRE(is_blocked(SIGSTKFLT) && !is_blocked(SIGURG));
    REQUIRE(sigprocmask(77, &all, NULL) == -1 && errno == EINVAL && pthread_sigmask(77, &all, NULL) == EINVAL);
    change_mask(SIG_SETMASK, only(0));
    require_unblocked();
}

static int work_in_c11_thread(void *unused) {
    work_and_find_no_signal(); // expect total_ns>=2e7
    return unused != NULL;
}

static void through_a_new_thread(void) {
    thrd_t thread;
    change_mask(SIG_BLOCK, every_signal());
    REQUIRE(thrd_create(&thread, work_in_c11_thread, NULL) == thrd_success && thrd_join(thread, NULL) == thrd_success);
    change_mask(SIG_SETMASK, only(0));
}

// The shell would clear the mask, so the child is this program again.
static void through_a_new_program(char *self) {
    pid_t child = 0;
    change_mask(SIG_BLOCK, only(SIGURG));
    REQUIRE(posix_spawn(&child, self, NULL, NULL, (char *[]){self, "in", "child", NULL}, environ) == 0);
    await_success(child);
    work_and_find_no_signal(); // expect total_ns>=2e7
}

int main(int argc, char **argv) {
    if (argc == 3)
        return !is_blocked(SIGURG) || is_blocked(SIGSTKFLT);
    if (argc == 2)
        signal(SIGURG, count_urgent);
    through_handlers();
    through_jumps();
    through_contexts();
    through_older_calls();
    through_a_new_thread();
    through_a_new_program(argv[0]);
}
