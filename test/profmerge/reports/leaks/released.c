// What grows through the run and is freed at its end is no leak, but is named: in a service it would be one.
//
// RUN: %compile %s -o planted && ./planted && profmerge leaks | FileCheck %s
// RUN: profmerge leaks --format json | %check-json 'leaks == held == []' 'marked(released, "session").grown_bytes > 1e6'
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && ./fixed
// RUN: profmerge leaks --format json | %check-json 'leaks == released == held == []'
// CHECK: No leaks
// CHECK: Grew through the run, but was freed at its end
#include "../Inputs/pace.h"

#include <stdlib.h>

#ifdef FIXED
#define SESSIONS 10
#else
#define SESSIONS 200
#endif

int main(void) {
    static void *sessions[SESSIONS];
    for (int request = 0; request < 200; request++) {
        free(sessions[request % SESSIONS]);
        // CHECK: released.c:[[@LINE+1]]
        sessions[request % SESSIONS] = malloc(8192); // session
        USE(sessions);
        SLEEP_MS(3);
    }
    for (int i = 0; i < SESSIONS; i++)
        free(sessions[i]);
}
