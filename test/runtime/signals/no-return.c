// A handler that does not return leaves the interrupted code at an arbitrary place. Reports say so in every mode, but
// not if that code was in a system call, where counts are exact.
// RUN: %cc -O2 -D_GNU_SOURCE %s -o full && %cc -O2 -D_GNU_SOURCE -fplugin-arg-lineprof-mode=counts %s -o counts
// RUN: env LINEPROF_DIR=a ./full jump && profmerge annotate a | FileCheck %s -DCALLS='90 calls'
// RUN: env LINEPROF_DIR=b ./counts jump && profmerge merge b -o b.json
// RUN: profmerge annotate b.json | FileCheck %s -DCALLS='90 calls'
// RUN: profmerge summary --format json b.json | grep '"ended_early":.*true'
// RUN: env LINEPROF_DIR=c ./full exit && profmerge annotate c | FileCheck %s -DCALLS='1 call'
// CHECK: note: [[CALLS]] of a signal handler did not return
// RUN: ./full harmless && ./counts harmless && profmerge summary > harmless.txt
// RUN: not grep 'early\|handler' harmless.txt
#include "../Inputs/signals.h"
#include <setjmp.h>
#include <string.h>
#include <sys/mman.h>

static sigjmp_buf retry;
static volatile int *page;

static void jump(int signal) {
    siglongjmp(retry, signal);
}

static void leave(int signal) {
    _exit(signal != SIGSEGV);
}

static void repair_and_fork(int signal, siginfo_t *info, void *context) {
    REQUIRE(signal == SIGSEGV && info && context && mprotect((void *)page, 1, PROT_READ) == 0);
    pid_t child = fork();
    if (child)
        await_success(child);
}

static void do_no_harm(void) {
    signal(SIGALRM, jump);
    if (!sigsetjmp(retry, 1))
        raise(SIGALRM);
    handle(SIGSEGV, repair_and_fork, 0, only(0));
    REQUIRE(*page == 0);
}

int main(int argc, char **argv) {
    static volatile int readable;
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(argc == 2);
    if (strcmp(argv[1], "harmless") == 0) {
        do_no_harm();
        return 0;
    }
    signal(SIGSEGV, strcmp(argv[1], "exit") == 0 ? leave : jump);
    for (volatile int i = 0; i < 100; i++)
        if (!sigsetjmp(retry, 1))
            REQUIRE(*(i % 10 ? page : &readable) == 0);
}
