// Each of mimalloc's functions counts once, whether mimalloc is the process's malloc or is used only by its own names.
// RUN: %cc -O2 %s -lmimalloc -o app && ./app && %expect %s && %processes | not grep warning
// RUN: %cc -O0 %s -lc -lmimalloc -o app && rm -r lineprof.out && ./app && %expect %s && %processes | not grep warning
#include "../Inputs/testing.h"
#include <mimalloc.h>
#include <stdint.h>

static volatile size_t too_much = SIZE_MAX / 2;

static void allocate(void) {
    keep(mi_malloc(1));                      // expect allocs=1 live_bytes=1
    keep(mi_calloc(2, 3));                   // expect allocs=1 live_bytes=6
    keep(mi_zalloc(7));                      // expect allocs=1 live_bytes=7
    keep(mi_mallocn(2, 4));                  // expect allocs=1 live_bytes=8
    keep(mi_malloc_small(9));                // expect allocs=1 live_bytes=9
    keep(mi_zalloc_small(10));               // expect allocs=1 live_bytes=10
    keep(mi_malloc_aligned(11, 4096));       // expect allocs=1 live_bytes=11
    keep(mi_malloc_aligned_at(12, 64, 8));   // expect allocs=1 live_bytes=12
    keep(mi_zalloc_aligned(13, 64));         // expect allocs=1 live_bytes=13
    keep(mi_zalloc_aligned_at(14, 64, 8));   // expect allocs=1 live_bytes=14
    keep(mi_calloc_aligned(3, 5, 64));       // expect allocs=1 live_bytes=15
    keep(mi_calloc_aligned_at(2, 8, 64, 8)); // expect allocs=1 live_bytes=16
    keep(mi_memalign(64, 17));               // expect allocs=1 live_bytes=17
    keep(mi_aligned_alloc(64, 128));         // expect allocs=1 live_bytes=128
    keep(mi_valloc(18));                     // expect allocs=1 live_bytes=18
    keep(mi_pvalloc(19));                    // expect allocs=1 live_bytes=19
    keep(mi_new(20));                        // expect allocs=1 live_bytes=20
    keep(mi_new_n(3, 7));                    // expect allocs=1 live_bytes=21
    keep(mi_new_nothrow(22));                // expect allocs=1 live_bytes=22
    keep(mi_new_aligned(23, 64));            // expect allocs=1 live_bytes=23
    keep(mi_new_aligned_nothrow(24, 64));    // expect allocs=1 live_bytes=24
    void *block;
    REQUIRE(mi_posix_memalign(&block, 64, 25) == 0); // expect allocs=1 live_bytes=25
    REQUIRE(mi_posix_memalign(&block, 3, 25) != 0);  // expect allocs=0
    REQUIRE(!keep(mi_mallocn(too_much, 4)));         // expect allocs=0
}

static void copy_text(mi_heap_t *heap) {
    static const unsigned short wide[] = {'a', 'b', 0};
    char path[4096], *value;
    keep(mi_strdup("four"));                        // expect allocs=1 live_bytes=5
    keep(mi_strndup("four", 2));                    // expect allocs=1 live_bytes=3
    keep(mi_heap_strdup(heap, "four"));             // expect allocs=1 live_bytes=5
    keep(mi_heap_strndup(heap, "four", 9));         // expect allocs=1 live_bytes=5
    keep(mi_mbsdup((const unsigned char *)"four")); // expect allocs=1 live_bytes=5
    keep(mi_wcsdup(wide));                          // expect allocs=1 live_bytes=6
    keep(mi_realpath("/", NULL));                   // expect live_bytes=2
    keep(mi_heap_realpath(heap, "/", NULL));        // expect live_bytes=2
    keep(mi_realpath("/", path));                   // expect allocs=0
    REQUIRE(setenv("WORD", "four", 1) == 0);
    REQUIRE(mi_dupenv_s(&value, NULL, "WORD") == 0); // expect allocs=1 live_bytes=5
}

// Each call frees the block of the line before.
static void resize(void) {
    void *block = mi_realloc(NULL, 100);                      // expect allocs=1 alloc_bytes=100 live_bytes=0
    block = mi_reallocn(block, 2, 100);                       // expect allocs=1 alloc_bytes=200 live_bytes=0
    block = mi_reallocf(block, 300);                          // expect allocs=1 alloc_bytes=300 live_bytes=0
    block = mi_reallocarray(block, 4, 100);                   // expect allocs=1 alloc_bytes=400 live_bytes=0
    block = mi_new_realloc(block, 500);                       // expect allocs=1 alloc_bytes=500 live_bytes=0
    block = mi_new_reallocn(block, 6, 100);                   // expect allocs=1 alloc_bytes=600 live_bytes=0
    block = mi_rezalloc(block, 700);                          // expect allocs=1 alloc_bytes=700 live_bytes=0
    block = mi_recalloc(block, 8, 100);                       // expect allocs=1 alloc_bytes=800 live_bytes=0
    block = mi_realloc_aligned(block, 900, 64);               // expect allocs=1 alloc_bytes=900 live_bytes=0
    block = mi_realloc_aligned_at(block, 100, 64, 8);         // expect allocs=1 alloc_bytes=100 live_bytes=0
    block = mi_rezalloc_aligned(block, 200, 64);              // expect allocs=1 alloc_bytes=200 live_bytes=0
    block = mi_rezalloc_aligned_at(block, 300, 64, 8);        // expect allocs=1 alloc_bytes=300 live_bytes=0
    block = mi_recalloc_aligned(block, 4, 100, 64);           // expect allocs=1 alloc_bytes=400 live_bytes=0
    block = mi_recalloc_aligned_at(block, 5, 100, 64, 8);     // expect allocs=1 alloc_bytes=500 live_bytes=0
    block = mi_aligned_recalloc(block, 6, 100, 64);           // expect allocs=1 alloc_bytes=600 live_bytes=0
    block = mi_aligned_offset_recalloc(block, 7, 100, 64, 8); // expect allocs=1 alloc_bytes=700 live_bytes=0
    REQUIRE(mi_reallocarr((void *)&block, 90, 100) == 0);     // expect allocs=1 alloc_bytes=9000 live_bytes=0
    REQUIRE(mi_expand(block, 8000));                          // expect allocs=1 alloc_bytes=8000 live_bytes=0
    REQUIRE(mi__expand(block, 7000));                         // expect allocs=1 live_bytes=7000
    REQUIRE(!mi_expand(block, 100000));                       // expect allocs=0
    REQUIRE(!keep(mi_realloc(block, too_much)));              // expect allocs=0

    block = mi_malloc(30); // expect allocs=1 live_bytes=0
    REQUIRE(!keep(mi_reallocf(block, too_much)));
    block = mi_malloc(10);
    for (size_t size = 1000; size <= 5000; size += 1000)
        block = mi_realloc(block, size); // expect allocs=5 peak_bytes=5000 live_bytes=5000
}

static void release(void) {
    mi_free(keep(mi_malloc(40)));                                    // expect allocs=1 live_bytes=0
    mi_cfree(keep(mi_malloc(50)));                                   // expect allocs=1 live_bytes=0
    mi_free_size(keep(mi_malloc(70)), 70);                           // expect allocs=1 live_bytes=0
    mi_free_aligned(keep(mi_malloc_aligned(150, 64)), 64);           // expect allocs=1 live_bytes=0
    mi_free_size_aligned(keep(mi_malloc_aligned(250, 64)), 250, 64); // expect allocs=1 live_bytes=0
}

static void use_heap(mi_heap_t *heap) {
    keep(mi_heap_malloc(heap, 1));                               // expect allocs=1 alloc_bytes=1 live_bytes=0
    keep(mi_heap_zalloc(heap, 2));                               // expect allocs=1 alloc_bytes=2 live_bytes=0
    keep(mi_heap_calloc(heap, 2, 3));                            // expect allocs=1 alloc_bytes=6 live_bytes=0
    keep(mi_heap_mallocn(heap, 2, 4));                           // expect allocs=1 alloc_bytes=8 live_bytes=0
    keep(mi_heap_malloc_small(heap, 9));                         // expect allocs=1 alloc_bytes=9 live_bytes=0
    keep(mi_heap_malloc_aligned(heap, 10, 4096));                // expect allocs=1 alloc_bytes=10 live_bytes=0
    keep(mi_heap_malloc_aligned_at(heap, 11, 64, 3));            // expect allocs=1 alloc_bytes=11 live_bytes=0
    keep(mi_heap_zalloc_aligned(heap, 12, 64));                  // expect allocs=1 alloc_bytes=12 live_bytes=0
    keep(mi_heap_zalloc_aligned_at(heap, 13, 64, 8));            // expect allocs=1 alloc_bytes=13 live_bytes=0
    keep(mi_heap_calloc_aligned(heap, 2, 7, 64));                // expect allocs=1 alloc_bytes=14 live_bytes=0
    keep(mi_heap_calloc_aligned_at(heap, 3, 5, 64, 8));          // expect allocs=1 alloc_bytes=15 live_bytes=0
    keep(mi_heap_alloc_new(heap, 16));                           // expect allocs=1 alloc_bytes=16 live_bytes=0
    keep(mi_heap_alloc_new_n(heap, 2, 9));                       // expect allocs=1 alloc_bytes=18 live_bytes=0
    void *block = mi_heap_realloc(heap, NULL, 100);              // expect allocs=1 alloc_bytes=100 live_bytes=0
    block = mi_heap_reallocn(heap, block, 2, 100);               // expect allocs=1 alloc_bytes=200 live_bytes=0
    block = mi_heap_reallocf(heap, block, 300);                  // expect allocs=1 alloc_bytes=300 live_bytes=0
    block = mi_heap_rezalloc(heap, block, 400);                  // expect allocs=1 alloc_bytes=400 live_bytes=0
    block = mi_heap_recalloc(heap, block, 5, 100);               // expect allocs=1 alloc_bytes=500 live_bytes=0
    block = mi_heap_realloc_aligned(heap, block, 600, 64);       // expect allocs=1 alloc_bytes=600 live_bytes=0
    block = mi_heap_realloc_aligned_at(heap, block, 70, 64, 8);  // expect allocs=1 alloc_bytes=70 live_bytes=0
    block = mi_heap_rezalloc_aligned(heap, block, 80, 64);       // expect allocs=1 alloc_bytes=80 live_bytes=0
    block = mi_heap_rezalloc_aligned_at(heap, block, 90, 64, 8); // expect allocs=1 alloc_bytes=90 live_bytes=0
    block = mi_heap_recalloc_aligned(heap, block, 2, 5, 64);     // expect allocs=1 alloc_bytes=10 live_bytes=0
    keep(mi_heap_recalloc_aligned_at(heap, block, 4, 5, 64, 8)); // expect allocs=1 alloc_bytes=20 live_bytes=0
    for (size_t i = 0; i < 20000; i++)
        keep(mi_heap_malloc(heap, i % 500)); // expect allocs=20000 live_bytes=0
    for (size_t size = 100000; size <= 100000000; size *= 10)
        keep(mi_heap_malloc(heap, size)); // expect allocs=4 live_bytes=0
}

int main(void) {
    allocate();
    resize();
    release();
    mi_heap_t *destroyed = mi_heap_new(), *deleted = mi_heap_new(); // expect allocs=0
    use_heap(destroyed);
    copy_text(deleted);
    mi_heap_destroy(destroyed);
    mi_heap_delete(deleted); // its blocks move to the thread's own heap
}
