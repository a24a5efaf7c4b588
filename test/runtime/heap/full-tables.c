// With too many calling paths, or too deep a stack, a line keeps its own figures and the profile says what is missing.
// RUN: %cc -O0 %s -o app && LINEPROF_PATHS=262144 ./app && %expect %s && %processes | FileCheck %s
// CHECK-DAG: warning: {{.*}}the table of calling paths filled
// CHECK-DAG: warning: {{.*}}over 2,047 calls deep
#include "../Inputs/testing.h"

static void level0(void) {
    free(keep(malloc(3))); // expect allocs=262144 alloc_bytes=786432 peak_bytes=3 live_bytes=0
}

// Each level doubles the paths.
#define LEVEL(name, below)      \
    static void name##a(void) { \
        below();                \
    }                           \
    static void name##b(void) { \
        below();                \
    }                           \
    static void name(void) {    \
        name##a();              \
        name##b();              \
    }
#define THREE_LEVELS(name, below) LEVEL(name##x, below) LEVEL(name##y, name##x) LEVEL(name, name##y)

THREE_LEVELS(level3, level0)
THREE_LEVELS(level6, level3)
THREE_LEVELS(level9, level6)
THREE_LEVELS(level12, level9)
THREE_LEVELS(level15, level12)
THREE_LEVELS(level18, level15)

static void descend(int depth) {
    if (depth > 0)
        descend(depth - 1);
    else
        keep(malloc(9)); // expect allocs=1 live_bytes=9
}

int main(void) {
    descend(5000); // expect total_alloc_bytes=9
    level18();
}
