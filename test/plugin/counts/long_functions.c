// Very long functions get the forms that the back end compiles in linear time, and still count exactly.
// RUN: %levels %cc
// RUN: %cc -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=CUT
// RUN: %levels %cc -DFIBERS
// RUN: %cc -O2 -DFIBERS -S -emit-llvm %s -o - | FileCheck %s --check-prefix=FIBERS

// CUT-LABEL: define {{.*}}@steps(
// CUT: callbr void asm sideeffect ""

// FIBERS-LABEL: define {{.*}}@steps(
// FIBERS-COUNT-200: call preserve_mostcc ptr @__lineprof_helper_slab()
#include <stdlib.h>
#include <ucontext.h>

#ifdef FIBERS
void yield(ucontext_t *context) {
    swapcontext(context, context);
}
#endif

static void *volatile block;
static int left = 449;

__attribute__((noinline)) void step(void) {
    if (left-- == 0)  // expect count=450
        exit(0);
}

#define TEN(code) code code code code code code code code code code

__attribute__((noinline)) void steps(void) {
    TEN(TEN(step();))  // expect count=2
    TEN(TEN(step();))  // expect count=1
    block = malloc(10);  // expect count=1 allocs=1
    TEN(TEN(step();))  // expect count=1
    TEN(TEN(step();))  // expect count=1
}

int main(void) {
    steps();
    steps();
    return 1;
}
