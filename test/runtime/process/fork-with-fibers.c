// A child resumes a fiber that another thread of its parent left suspended, and whose frames hold pointers to that
// thread's slab. If the fiber was suspended with swapcontext, what it counts is in the child's file.
// RUN: %cc -O2 -DFIBER -c %s -o fiber.o && %cc -O2 %s fiber.o -o app && ./app && %expect %s

// If the runtime did not see the switch, the fiber still runs, and leaves the parent's figures alone.
// RUN: rm -r lineprof.out && %cc -O2 -DUNSEEN %s fiber.o -o app && ./app
// RUN: %profmerge export --format csv | FileCheck %s
#include "../Inputs/testing.h"
#include <ucontext.h>

void yield(void), run_fiber(void);

#ifdef FIBER
void run_fiber(void) {
    for (int i = 0; i < 10; i++) {
        yield();
        // CHECK: fork-with-fibers.c,[[@LINE+1]],3,
        getpid(); // expect count=10
    }
    _exit(0);
}
#else
static ucontext_t scheduler, fiber;

#ifdef UNSEEN
static int (*volatile switch_fiber)(ucontext_t *, const ucontext_t *);

// This runs before the runtime has hooked anything.
static void find_swapcontext(void) {
    switch_fiber = swapcontext;
}
__attribute__((used, section(".preinit_array"))) static void (*const early)(void) = find_swapcontext;
#else
#define switch_fiber swapcontext
#endif

void yield(void) {
    switch_fiber(&fiber, &scheduler);
}

static void *start_fiber(void *unused) {
    _Alignas(16) static char stack[65536];
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&fiber, run_fiber, 0);
    for (int i = 0; i < 4; i++)
        switch_fiber(&scheduler, &fiber);
    return unused;
}

int main(void) {
    run_in_thread(start_fiber, NULL);
    pid_t child = fork();
    if (child == 0) {
        for (;;)
            switch_fiber(&scheduler, &fiber);
    }
    await_success(child);
}
#endif
