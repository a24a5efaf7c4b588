// A fiber that moves to another thread counts there, while its first thread runs the same lines.
// RUN: %levels %cc
#include <pthread.h>
#include <stdlib.h>
#include <ucontext.h>

enum { PASSES = 2000000, STACK_SIZE = 1 << 18 };

static ucontext_t fiber, first_home, second_home;
static char fiber_stack[STACK_SIZE];
static volatile int limit = PASSES;
static void *volatile block;

static void yield(int really) {
    if (really)
        swapcontext(&fiber, &first_home);
}

static void work(int in_fiber) {
    yield(in_fiber);
    for (int i = 0; i < limit; i++)  // expect count=4000002
        block = 0;  // expect count=4000000
    block = malloc(10);  // expect count=2 allocs=2
}

static void fiber_main(void) {
    work(1);
}

static void *adopt(void *unused) {
    swapcontext(&second_home, &fiber);
    return unused;
}

int main(void) {
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = fiber_stack, .ss_size = STACK_SIZE};
    fiber.uc_link = &second_home;
    makecontext(&fiber, fiber_main, 0);
    swapcontext(&first_home, &fiber);
    pthread_t thread;
    pthread_create(&thread, 0, adopt, 0);
    work(0);
    return pthread_join(thread, 0);
}
