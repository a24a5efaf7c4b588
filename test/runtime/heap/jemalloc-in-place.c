// xallocx resizes a block without moving it. The blocks of a discarded arena cannot be listed, and a note says so.
// RUN: %cc -O2 %s -ljemalloc -o app && ./app && %expect %s && %processes | not grep warning
// RUN: %cc -O2 %s -lc -ljemalloc -o app && rm -r lineprof.out && ./app && %expect %s
// RUN: ./app discard && %processes | FileCheck %s
// CHECK: warning: {{.*}}discarded a whole arena
#include "../Inputs/testing.h"
#include <jemalloc/jemalloc.h>

enum { MIB = 1 << 20 };

static void discard_arena(void) {
    unsigned arena;
    size_t size = sizeof arena;
    char name[32];
    REQUIRE(mallctl("arenas.create", &arena, &size, NULL, 0) == 0);
    snprintf(name, sizeof name, "arena.%u.reset", arena);
    REQUIRE(mallctl(name, NULL, NULL, NULL, 0) == 0);
}

int main(int count, char **arguments) {
    void *large = keep(mallocx(64 * MIB, 0));              // expect allocs=1 peak_bytes=67108864 live_bytes=0
    REQUIRE(xallocx(large, MIB, 0, 0) == MIB);             // expect allocs=1 alloc_bytes=1048576 live_bytes=0
    REQUIRE(xallocx(large, 1, MIB / 2 - 1, 0) == MIB / 2); // expect allocs=1 live_bytes=524288

    void *small = keep(mallocx(1000, 0));        // expect allocs=1 live_bytes=0
    REQUIRE(xallocx(small, 1010, 0, 0) == 1024); // expect allocs=1 live_bytes=1010
    REQUIRE(xallocx(small, 5000, 0, 0) == 1024); // expect allocs=0
    REQUIRE(xallocx(small, 10, 0, 0) == 1024);   // expect allocs=0

    void *moved = keep(rallocx(mallocx(10, 0), 290, 0)); // expect allocs=2 alloc_bytes=300 live_bytes=0
    sdallocx(moved, 290, 0);
    dallocx(keep(mallocx(50, 0)), 0); // expect allocs=1 live_bytes=0
    if (count > 1)
        discard_arena();
}
