// A child of clone(CLONE_VM) counts and allocates in its parent's file. The profile warns of that, unless the parent
// waits as it does for vfork.
// RUN: %cc -O2 -D_GNU_SOURCE %s -o app && ./app && %expect %s && %processes | FileCheck %s --check-prefixes=CHECK,SHARED
// RUN: rm -r lineprof.out && ./app vfork && %expect %s && %processes | FileCheck %s
// CHECK:       ending=exit status=0 threads=1
// SHARED-NEXT: warning: {{.*}}a child of clone(CLONE_VM) shared its parent's counters
// CHECK-NEXT:  {{^}}end
#include "../Inputs/testing.h"
#include <sched.h>
#include <signal.h>

static int in_child(void *unused) {
    return keep(malloc(10)) == unused; // expect count=1 allocs=1 live_bytes=10
}

int main(int argc, char **argv) {
    _Alignas(16) static char stack[65536];
    await_success(clone(in_child, stack + sizeof stack, CLONE_VM | SIGCHLD | (argc > 1 ? CLONE_VFORK : 0), NULL));
}
