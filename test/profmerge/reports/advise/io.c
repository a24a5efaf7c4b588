// Waiting for a slow reply is advice; asking early, so that it is there when needed, is not.
//
// RUN: %compile %s -o planted && profmerge run -- ./planted && profmerge advise | FileCheck %s
// RUN: profmerge advise --format json | %check-json '[finding.rule for finding in advice] == ["io_wait"]'
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && profmerge run -- ./fixed && profmerge advise | FileCheck %s --check-prefix FIXED
// FIXED: No advice
#include "../Inputs/pace.h"

#include <poll.h>
#include <unistd.h>

int main(void) {
    int ends[2];
    if (pipe(ends) != 0)
        return 1;
    if (fork() == 0) {
        poll(NULL, 0, 500);
        _exit(write(ends[1], "x", 1) != 1);
    }
#ifdef FIXED
    while (poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 0) == 0)
        COMPUTE(10);
#endif
    char reply;
    // CHECK: 1. Waiting on I/O
    // CHECK-NEXT: io.c:[[@LINE+3]] in main
    // CHECK: Evidence It was blocked for {{.*}} in read; the line ran 1 time.
    // CHECK-NEXT: Gain At most {{.*}} of the wall time
    return read(ends[0], &reply, 1) != 1;
}
