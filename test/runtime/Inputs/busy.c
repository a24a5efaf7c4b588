// Makes the runtime grow its file, start threads, fork and track blocks, and prints "unharmed".
#include "testing.h"
#include <errno.h>

enum { THREADS = 8 };
static pthread_barrier_t all_started;

static void *work(void *unused) { // expect count=8
    pthread_barrier_wait(&all_started);
    errno = EDOM;
    free(keep(malloc(100))); // expect allocs=8 alloc_bytes=800 live_bytes=0
    REQUIRE(errno == EDOM);
    return unused;
}

__attribute__((weak)) void prepare(void) {}

int main(void) {
    REQUIRE(errno == 0);
    prepare();
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 65536);
    pthread_t threads[THREADS];
    pthread_barrier_init(&all_started, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        REQUIRE(pthread_create(&threads[i], &small_stack, work, NULL) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pid_t child = fork(); // expect count=1
    if (child == 0) {
        free(keep(malloc(100)));
        _exit(0);
    }
    await_success(child); // expect count=1
    puts("unharmed");
}
