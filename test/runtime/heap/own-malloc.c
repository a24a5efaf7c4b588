// A program's own malloc is measured if it was compiled with the plugin, and else declared unmeasured.
// RUN: %cc -O2 -fno-builtin %s %inputs/bump-allocator.c -o app && ./app && %expect %s
// RUN: %processes | FileCheck %s --check-prefix=MEASURED
// MEASURED:      heap_measured
// MEASURED-NEXT: end

// The same in a library, and with a library that starts the runtime before the program does.
// RUN: %cc -O2 -fno-builtin -shared -fPIC %inputs/bump-allocator.c -o libbump.so && %cc -O2 %s ./libbump.so -o app
// RUN: rm -r lineprof.out && ./app && %expect %s
// RUN: echo 'int first(void) { return 1; }' > first.c && %cc -shared -fPIC first.c -o libfirst.so
// RUN: %cc -O2 -fno-builtin %s %inputs/bump-allocator.c -Wl,--no-as-needed ./libfirst.so -o app
// RUN: rm -r lineprof.out && ./app && %expect %s && %processes | FileCheck %s --check-prefix=MEASURED

// RUN: %clang -O2 -fno-builtin -c %inputs/bump-allocator.c && %cc -O2 %s bump-allocator.o -o app
// RUN: rm -r lineprof.out && ./app && %expect --only count %s && %processes | FileCheck %s --check-prefix=UNMEASURED
// UNMEASURED-NOT: heap_measured
// UNMEASURED:     warning: {{.*}}the heap was not measured
#include "../Inputs/testing.h"
#include <string.h>

static const char *volatile word = "word";

int main(void) {
    for (int i = 0; i < 10; i++)
        free(keep(malloc(8)));         // expect count=10 total_alloc_bytes=80 live_bytes=0
    free(keep(strdup(word)));          // expect total_alloc_bytes=5 live_bytes=0
    void *block = keep(calloc(3, 10)); // expect total_alloc_bytes=30
    keep(realloc(block, 200));         // expect total_alloc_bytes=200
}
