// The TLS tables of threads grow with the pool, and are still no leak: the C library keeps them.
//
// RUN: %compile %s -o app && ./app
// RUN: profmerge leaks --format json | %check-json 'leaks == []' 'marked(held, "start").kind == "library"' \
// RUN:     'marked(held, "start").live_blocks == 100'
#include "../Inputs/pace.h"

#include <pthread.h>
#include <unistd.h>

static void *park(void *unused) {
    pause();
    return unused;
}

int main(void) {
    pthread_t thread;
    for (int i = 0; i < 100; i++) {
        pthread_create(&thread, NULL, park, NULL); // start
        SLEEP_MS(2);
    }
}
