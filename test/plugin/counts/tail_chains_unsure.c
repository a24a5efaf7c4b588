// Two fibers take turns within long chains of tail calls. Their stacks do not grow, and the report says that the
// count after the call is not sure.
// RUN: env LEVELS=-O2 %levels %cc
// RUN: profmerge summary 2>&1 | FileCheck %s
#include <ucontext.h>

enum { CALLS = 20000, STACK_SIZE = 1 << 16 };

static ucontext_t home, fibers[2];
static char stacks[2][STACK_SIZE];
static volatile long sink;

static long step(long n, int self);
static long (*volatile next)(long, int) = step;

static long step(long n, int self) {
    if (n == 0)
        return sink;
    swapcontext(&fibers[self], &fibers[!self]);
    // CHECK: the counts of the lines that follow the tail call at {{.*}}tail_chains_unsure.c:[[@LINE+1]] may be wrong
    long result = next(n - 1, self);  // expect count=40000
    return result;
}

static void run(int self) {
    sink = next(CALLS, self);  // expect count=2
}

int main(void) {
    for (int i = 0; i < 2; i++) {
        getcontext(&fibers[i]);
        fibers[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK_SIZE};
        fibers[i].uc_link = i == 0 ? &fibers[1] : &home;
        makecontext(&fibers[i], (void (*)(void))run, 1, i);
    }
    return swapcontext(&home, &fibers[0]);
}
