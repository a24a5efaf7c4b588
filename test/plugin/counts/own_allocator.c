// A program's own allocator reports its blocks, even when it makes no use of an argument.
// RUN: %levels %cc
#include <stddef.h>

static _Alignas(16) char arena[1 << 24];
static size_t used;
static void *volatile kept, *volatile dropped;

void *malloc(size_t size) {
    char *block = arena + used;  // expect count=2
    used += (size + 31) & ~(size_t)15;
    return block;
}

void *calloc(size_t count, size_t size) {
    return malloc(count * size);
}

void free(void *block) {
    (void)block;
}

int main(void) {
    dropped = malloc(40);  // expect allocs=1 alloc_bytes=40 live_bytes=0
    kept = malloc(100);  // expect allocs=1 live_bytes=100
    free(dropped);
    return 0;
}
