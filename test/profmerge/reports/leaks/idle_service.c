// A service that leaked for as long as it had work still leaks once it is idle. One that only loaded a table does not.
//
// RUN: %compile %s -o planted && %compile -DFIXED %s -o fixed
// RUN: not --crash ./planted && profmerge leaks idle.json --format json | %check-json 'len(leaks) == 1' 'marked(leaks, "leak")'
// RUN: profmerge summary idle.json | FileCheck %s
// RUN: profmerge clean && not --crash ./fixed
// RUN: profmerge leaks idle.json --format json | %check-json 'leaks == []' 'marked(held, "table")'
#include "../Inputs/pace.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    for (int i = 0; i < 1000; i++)
        USE(malloc(1000)); // table
    for (int request = 0; request < 100; request++) {
        void *reply = malloc(5000); // leak
        USE(reply);
#ifdef FIXED
        free(reply);
#endif
        SLEEP_MS(3);
    }
    if (fork() == 0) {
        SLEEP_MS(900);
        _exit(system("profmerge merge -o idle.json") || kill(getppid(), SIGKILL));
    }
    // CHECK: Where each thread was
    // CHECK-NEXT: thread {{[0-9]+}} (main), in pause
    // CHECK-NEXT: idle_service.c:[[@LINE+1]] in main
    pause();
}
