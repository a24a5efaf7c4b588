// A child's file has room for the thread that forked, and not for its parent's other threads. That holds when the
// records of the two lie mixed, for a child that starts threads, and for a grandchild.
// RUN: for i in 1 2 3 4; do %cc -O2 -fPIC -DNAME=unit$i -c %s -o unit$i.o || exit 1; done
// RUN: %cc -O2 %s unit?.o -o app && ./app && %expect %s && %processes | FileCheck %s
// RUN: find lineprof.out -name '*.lpraw' -size +400k | count 1
// CHECK-COUNT-5: ending=exit status=0
// CHECK-NEXT: end
#include "../Inputs/mappings.h"
#include <semaphore.h>

#ifdef NAME
void NAME(void) {
    free(keep(malloc(10))); // expect count=460 allocs=460
}
#else
enum { THREADS_FOR_EACH_UNIT = 25 };
void unit1(void), unit2(void), unit3(void), unit4(void);
static void (*const units[])(void) = {unit1, unit2, unit3, unit4};
static sem_t started;

static void *run_units(void *unused) { // expect count=114
    for (int i = 0; i < 4; i++)
        units[i]();
    return unused;
}

static void *park(void *unused) {
    run_units(unused);
    sem_post(&started);
    pause();
    return unused;
}

static void start_threads(int count) {
    for (int i = 0; i < count; i++) {
        start_small_thread(park, NULL);
        sem_wait(&started);
    }
}

static void *fork_twice(void *unused) {
    pid_t child = fork();
    if (child == 0) {
        run_units(unused);
        start_threads(3);
        pid_t grandchild = fork(); // expect count=2
        run_units(unused);
        if (grandchild == 0)
            run_in_thread(run_units, NULL);
        else
            await_success(grandchild);
        _exit(0); // expect count=4
    }
    await_success(child);
    return unused;
}

int main(void) {
    sem_init(&started, 0, 0);
    for (int i = 0; i < 4; i++) {
        units[i]();
        start_threads(THREADS_FOR_EACH_UNIT);
    }
    fork_twice(NULL);
    run_in_thread(fork_twice, NULL);
}
#endif
