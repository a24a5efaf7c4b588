// With no address space left for the runtime, the program runs on, and the profile says what it lacks.
// RUN: %cc -O2 %s -o app && ./app && %expect %s && %processes | FileCheck %s
// CHECK: warning: {{.*}}some heap blocks could not be tracked

// Whichever of the runtime's first mappings is the one to fail, a program still runs.
// RUN: echo 'int main(void) { return 0; }' > small.c && %cc small.c -o small
// RUN: for kib in $(seq 4000 250 9000); do (ulimit -v $kib && ./small) || exit 1; done
#include "../Inputs/testing.h"
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

static pthread_barrier_t exhausted;

static void *allocate(void *unused) {
    pthread_barrier_wait(&exhausted);
    for (int i = 0; i < 40000; i++)
        REQUIRE(keep(malloc(200)));
    return unused;
}

int main(void) {
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, 64 << 20); // so that malloc has all that it will need
    keep(malloc(120000));
    keep(malloc(120000));
    pthread_t thread;
    pthread_barrier_init(&exhausted, NULL, 2);
    pthread_create(&thread, NULL, allocate, NULL);
    setrlimit(RLIMIT_AS, &(struct rlimit){0, 0});
    allocate(NULL);
    pthread_join(thread, NULL);
    pid_t child = fork();
    if (child == 0) {
        keep(malloc(10));
        _exit(0);
    }
    await_success(child); // expect count=1
}
