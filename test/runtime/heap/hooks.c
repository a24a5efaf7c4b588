// However the program is linked, and however it reaches the allocator, a block is seen once.
// DEFINE: %{check} = -O2 -D_GNU_SOURCE %s -o app && rm -rf lineprof.out && ./app && %expect %s
// RUN: %cc -Wl,-z,now,-z,relro %{check}
// RUN: %cc -fno-pic -no-pie -Wl,-z,lazy %{check}
// RUN: %cc -fno-plt -fuse-ld=lld -Wl,--hash-style=sysv %{check}
// RUN: %cc %runtime -Wl,-rpath,%build/lib %{check}
// RUN: rm -r lineprof.out && LD_PRELOAD=%runtime ./app && %expect %s
#include "../Inputs/testing.h"
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdint.h>

static void *(*volatile stored)(size_t) = malloc;
static volatile size_t too_much = SIZE_MAX / 2;

static void *nothing(void *unused) {
    return unused;
}

int main(void) {
    void *(*found)(size_t) = (void *(*)(size_t))dlsym(RTLD_DEFAULT, "malloc");
    REQUIRE(found == malloc && stored == malloc);
    free(keep(found(10)));  // expect allocs=1 alloc_bytes=10 live_bytes=0
    keep(malloc(0));        // expect allocs=1 alloc_bytes=0
    keep(memalign(64, 20)); // expect allocs=1 live_bytes=20
    keep(valloc(30));       // expect allocs=1 live_bytes=30
    keep(pvalloc(40));      // expect allocs=1 live_bytes=40
    void *block = NULL;
    REQUIRE(posix_memalign(&block, 32, 50) == 0); // expect allocs=1 alloc_bytes=50 live_bytes=0
    block = keep(reallocarray(block, 6, 1000));   // expect allocs=1 alloc_bytes=6000 live_bytes=6000

    REQUIRE(!keep(malloc(too_much)) && errno == ENOMEM); // expect allocs=0
    REQUIRE(!keep(calloc(too_much, 4)));                 // expect allocs=0
    REQUIRE(!keep(realloc(block, too_much)));            // expect allocs=0
    block = keep(malloc(60));                            // expect allocs=1 live_bytes=0
    REQUIRE(!keep(realloc(block, too_much)));
    REQUIRE(!keep(realloc(block, 0))); // expect allocs=0

    for (size_t size = 4090; size < 4100; size++)
        free(keep(malloc(size)));        // expect alloc_bytes=40945 peak_bytes=4099 live_bytes=0
    free(keep(malloc((size_t)5 << 30))); // expect live_bytes=0
    run_in_thread(nothing, NULL);        // expect allocs=1 live_bytes>=16
}
