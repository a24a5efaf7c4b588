// Each of tcmalloc's functions counts once, whether tcmalloc is the process's malloc or is used only by its own names.
// RUN: %cxx -O2 %s -ltcmalloc -o app && ./app && %expect %s && %processes | not grep warning
// RUN: %cxx -O2 %s -lc -ltcmalloc_minimal -o app && rm -r lineprof.out && ./app && %expect %s
#include "../Inputs/testing.h"
#include <cstdint>
#include <gperftools/tcmalloc.h>
#include <new>

static constexpr std::align_val_t Line{64};
static const std::nothrow_t &quiet = std::nothrow;

int main() {
    tc_free(keep(tc_malloc(10)));                            // expect allocs=1 alloc_bytes=10 live_bytes=0
    tc_cfree(keep(tc_calloc(3, 10)));                        // expect allocs=1 alloc_bytes=30 live_bytes=0
    tc_free_sized(keep(tc_malloc_skip_new_handler(40)), 40); // expect allocs=1 alloc_bytes=40 live_bytes=0
    keep(tc_memalign(64, 1));                                // expect allocs=1 live_bytes=1
    keep(tc_valloc(2));                                      // expect allocs=1 live_bytes=2
    keep(tc_pvalloc(3));                                     // expect allocs=1 live_bytes=3
    void *block = nullptr;
    REQUIRE(tc_posix_memalign(&block, 64, 4) == 0); // expect allocs=1 alloc_bytes=4 live_bytes=0
    block = tc_realloc(block, 5000);                // expect allocs=1 alloc_bytes=5000 live_bytes=0
    REQUIRE(!tc_realloc(block, 0));                 // expect allocs=0

    // No two blocks have the same size class, so one that was not seen to be freed would stay live.
    tc_delete(tc_new(100));                               // expect allocs=1 alloc_bytes=100 live_bytes=0
    tc_delete_sized(tc_new(150), 150);                    // expect allocs=1 alloc_bytes=150 live_bytes=0
    tc_delete_nothrow(tc_new_nothrow(200, quiet), quiet); // expect allocs=1 alloc_bytes=200 live_bytes=0
    tc_deletearray(tc_newarray(300));                     // expect allocs=1 alloc_bytes=300 live_bytes=0
    tc_deletearray_sized(tc_newarray(400), 400);          // expect allocs=1 alloc_bytes=400 live_bytes=0
    block = tc_newarray_nothrow(500, quiet);              // expect allocs=1 alloc_bytes=500 live_bytes=0
    tc_deletearray_nothrow(block, quiet);
    tc_delete_aligned(tc_new_aligned(700, Line), Line); // expect allocs=1 alloc_bytes=700 live_bytes=0
    block = tc_new_aligned(1000, Line);                 // expect allocs=1 alloc_bytes=1000 live_bytes=0
    tc_delete_sized_aligned(block, 1000, Line);
    block = tc_new_aligned_nothrow(1500, Line, quiet); // expect allocs=1 alloc_bytes=1500 live_bytes=0
    tc_delete_aligned_nothrow(block, Line, quiet);
    block = tc_newarray_aligned(2000, Line); // expect allocs=1 alloc_bytes=2000 live_bytes=0
    tc_deletearray_aligned(block, Line);
    block = tc_newarray_aligned(3000, Line); // expect allocs=1 alloc_bytes=3000 live_bytes=0
    tc_deletearray_sized_aligned(block, 3000, Line);
    block = tc_newarray_aligned_nothrow(4000, Line, quiet); // expect allocs=1 alloc_bytes=4000 live_bytes=0
    tc_deletearray_aligned_nothrow(block, Line, quiet);
    delete static_cast<int *>(keep(new int)); // expect allocs=1 alloc_bytes=4 live_bytes=0

    // An exception passes through the hook, and later calls still count.
    try {
        keep(tc_new(SIZE_MAX / 2));
        return 1;
    } catch (const std::bad_alloc &) {
        keep(tc_new(6)); // expect allocs=1 live_bytes=6
    }
}
