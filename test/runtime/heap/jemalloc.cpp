// jemalloc has its own operator new, and blocks that are 8 bytes apart.
// RUN: %cxx -O2 %s -ljemalloc -o app && ./app && %expect %s
// RUN: %cxx -O2 %s -o app && rm -r lineprof.out && LD_PRELOAD=libjemalloc.so.2 ./app && %expect %s
#include "../Inputs/testing.h"
#include <new>
#include <string>

extern "C" __attribute__((weak)) void *mallocx(std::size_t size, int flags);

struct alignas(64) Aligned {
    char bytes[64];
};

int main() {
    void *small[100];
    for (void *&block : small)
        block = keep(malloc(8)); // expect allocs=100 peak_bytes=800 live_bytes=400
    for (int i = 0; i < 100; i += 2)
        free(small[i]);
    delete static_cast<int *>(keep(new int));                        // expect allocs=1 alloc_bytes=4 live_bytes=0
    delete[] static_cast<char *>(keep(new (std::nothrow) char[50])); // expect allocs=1 alloc_bytes=50 live_bytes=0
    delete static_cast<Aligned *>(keep(new Aligned));                // expect allocs=1 alloc_bytes=64 live_bytes=0
    keep(std::string(100, 'x').data());                              // expect allocs=1 alloc_bytes=101 live_bytes=0
    void *block = keep(mallocx(30, 0));                              // expect allocs=1 alloc_bytes=30 live_bytes=0
    keep(realloc(block, 9000));                                      // expect allocs=1 live_bytes=9000
}
