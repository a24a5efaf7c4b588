// Of 200 SIGKILLs at random moments, start-up included, every profile that exists reads, with no wrapped figure.
// RUN: %cc -O2 %s -o app && %python %inputs/kill_at_random.py ./app 200
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>

__attribute__((noinline)) static void *grow(int depth) {
    void *block = depth > 0 ? grow(depth - 1) : NULL;
    return keep(realloc(block, (size_t)(depth + 1) * 700));
}

static void *work(void *unused) {
    for (int i = 0; i < 10; i++)
        free(grow(i));
    keep(malloc(3000));
    return unused;
}

int main(void) {
    for (int round = 0;; round++) {
        run_in_thread(work, NULL);
        lineprof_pause();
        work(NULL);
        lineprof_resume();
        if (round % 8 == 2 && fork() == 0)
            _exit(work(NULL) != NULL);
    }
}
