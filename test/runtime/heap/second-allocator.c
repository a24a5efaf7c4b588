// A library with an allocator of its own is measured, and each block goes back to the allocator that made it.
// DEFINE: %{run} = rm -rf lineprof.out && ./app && %expect %s && %processes | not grep warning
// RUN: %cc -O2 -D_GNU_SOURCE -DLIBRARY -shared -fPIC %s -o library.so
// RUN: %cc -O2 -D_GNU_SOURCE %s -ljemalloc -o app && %{run}
// RUN: %cc -O2 -D_GNU_SOURCE -DLIBRARY -shared -fPIC %s -lmimalloc -o library.so && %{run}
// RUN: %cc -O2 -D_GNU_SOURCE %s -o app && %{run}
#include "../Inputs/testing.h"
#include <dlfcn.h>

#ifdef LIBRARY
void work(void) {
    free(keep(malloc(100)));                     // expect allocs=2 alloc_bytes=200 live_bytes=0
    void *block = keep(calloc(1, 8));            // expect allocs=2 alloc_bytes=16 live_bytes=0
    keep(realloc(block, 9000));                  // expect allocs=2 live_bytes=18000
    REQUIRE(posix_memalign(&block, 64, 5) == 0); // expect allocs=2 live_bytes=10
}
#else
int main(void) {
    void *library = dlopen("./library.so", RTLD_LAZY | RTLD_DEEPBIND);
    REQUIRE(library);
    void (*work)(void) = (void (*)(void))dlsym(library, "work");
    work();
    free(keep(malloc(50))); // expect allocs=1 alloc_bytes=50 live_bytes=0
    work();
}
#endif
