// All that a thread did is under its last name, whoever gave it and whenever, or else under its start function.
// RUN: %cc -O2 %s -o app && ./app && %labels thread %s | %check %s
// RUN: profmerge merge -o merged.json && %labels thread %s merged.json | %check %s
// RUN: rm -r lineprof.out && %cc -O0 %s -o app && profmerge run -- ./app && %labels thread %s | %check %s
// RUN: rm -r lineprof.out && %cc -O2 -fplugin-arg-lineprof-mode=counts %s -o app && ./app
// RUN: %labels thread %s | %check --check-prefix=COUNTS %s
// CHECK:      thread by-creator: threads=1
// CHECK-NEXT:   step count=4 allocs=4
// CHECK-NEXT: thread by-prctl-and-cu: threads=1
// CHECK-NEXT:   step count=8 allocs=8
// CHECK-NEXT: thread c11_thread: threads=1
// CHECK-NEXT:   step count=32 allocs=32
// CHECK-NEXT: thread last: threads=2
// CHECK-NEXT:   step count=6 allocs=6
// CHECK-NEXT: thread main: threads=1
// CHECK-NEXT:   step count=64 allocs=64{{.*}}
// CHECK-NEXT: thread nameless: threads=3
// CHECK-NEXT:   step count=48 allocs=48
// CHECK-NEXT: end
// COUNTS:      thread last: threads=2
// COUNTS-NEXT:   step count=6
// COUNTS:      thread nameless: threads=3
// COUNTS-NEXT:   step count=48
#define _GNU_SOURCE
#include "../Inputs/testing.h"
#include <sys/prctl.h>
#include <threads.h>

static pthread_barrier_t named;

static void step(int times) {
    for (int i = 0; i < times; i++)
        free(keep(malloc(8))); // row step
}

static void *nameless(void *unused) {
    step(16);
    return unused;
}

static void *renames_itself(void *unused) {
    step(1);
    pthread_setname_np(pthread_self(), "first");
    step(1);
    run_in_thread(nameless, NULL); // the kernel gives it its creator's name
    pthread_setname_np(pthread_self(), "last");
    step(1);
    REQUIRE(pthread_setname_np(pthread_self(), "refused for being too long") != 0);
    return unused;
}

static void *is_named(void *unused) {
    step(4);
    pthread_barrier_wait(&named);
    return unused;
}

static void *uses_prctl(void *unused) {
    step(8);
    prctl(PR_SET_NAME, "by-prctl-and-cut-short");
    return unused;
}

static int c11_thread(void *unused) {
    step(32);
    return unused != NULL;
}

int main(void) {
    run_in_thread(renames_itself, NULL);
    run_in_thread(uses_prctl, NULL);
    run_in_thread(renames_itself, NULL);
    run_in_thread(nameless, NULL);

    thrd_t c11;
    REQUIRE(thrd_create(&c11, c11_thread, NULL) == thrd_success && thrd_join(c11, NULL) == thrd_success);

    pthread_t thread;
    pthread_barrier_init(&named, NULL, 2);
    REQUIRE(pthread_create(&thread, NULL, is_named, NULL) == 0 && pthread_setname_np(thread, "by-creator") == 0);
    pthread_barrier_wait(&named);
    pthread_join(thread, NULL);
    step(64);
    keep(malloc(100000));
}
