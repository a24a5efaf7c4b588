// Forking while other threads start, allocate and hold stdio's locks neither hangs nor loses a count.
// RUN: %cc -O2 %s -o app && timeout 120 ./app && %expect %s && %processes | FileCheck %s
// CHECK-COUNT-41: ending=exit status=0
// CHECK-NEXT: end
#include "../Inputs/testing.h"
#include <stdatomic.h>

static atomic_bool done;

static void *open_a_stream(void *unused) {
    FILE *stream = fopen("/dev/null", "w");
    REQUIRE(stream);
    fputs("text", stream);
    fflush(NULL);
    fclose(stream);
    return unused;
}

static void *churn(void *unused) {
    while (!done)
        run_in_thread(open_a_stream, NULL);
    return unused;
}

static void *in_child(void *unused) {
    keep(malloc(7)); // expect count=80 allocs=80 live_bytes=560 peak_bytes=14
    return unused;
}

int main(void) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, churn, NULL);
    for (int i = 0; i < 40; i++) {
        pid_t child = fork(); // expect count=40
        if (child == 0) {
            run_in_thread(in_child, NULL);
            _exit(in_child(NULL) != NULL);
        }
        await_success(child);
    }
    done = 1;
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
