// A table that is built and then kept is no leak and no growth, whether the program then works, exits at once, or
// waits until it is killed. A line that grows to the end is both.
//
// RUN: %compile %s -o app
// DEFINE: %{leaks} = profmerge leaks --format json | %check-json
// DEFINE: %{summary} = profmerge summary --format json | %check-json
// RUN: ./app used && %{leaks} 'leaks == []' 'marked(held, "table")' && %{summary} 'growth_bytes_per_s == 0'
// RUN: profmerge clean && ./app short && %{leaks} 'all(leak.likelihood < 0.7 for leak in leaks)'
// RUN: %{summary} 'growth_bytes_per_s is None if wall_ns < 1e8 else growth_bytes_per_s == 0'
// RUN: profmerge clean && not --crash ./app idle && %{leaks} 'all(leak.likelihood < 0.7 for leak in leaks)'
// RUN: profmerge clean && ./app endless && %{leaks} 'marked(leaks, "table").likelihood > 0.8'
// RUN: %{summary} '0.5 < growth_bytes_per_s * wall_ns / 1e9 / heap.live_bytes < 2'
#include "../Inputs/pace.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_rows(int count) {
    for (int i = 0; i < count; i++)
        USE(malloc(100)); // table
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    if (strcmp(mode, "short") == 0) {
        add_rows(1000);
        return 0;
    }
    for (int step = 0; step < 200; step++) {
        add_rows(100);
        SLEEP_MS(3);
    }
    for (int step = 0; strcmp(mode, "used") == 0 && step < 100; step++)
        SLEEP_MS(3);
    if (strcmp(mode, "idle") == 0) {
        if (fork() == 0) {
            SLEEP_MS(200);
            _exit(kill(getppid(), SIGKILL));
        }
        pause();
    }
}
