// A preloaded wrapper passes each call on to glibc, by either of the usual ways, and the block counts once.
// DEFINE: %{run} = rm -rf lineprof.out && LD_PRELOAD=./wrapper.so ./app && %expect %s && %processes | not grep warning
// RUN: %cc -O2 %s -o app && ./app && %expect %s
// RUN: %clang -O0 -D_GNU_SOURCE -shared -fPIC '-DNEXT(name)=dlsym(RTLD_NEXT, #name)' %s -o wrapper.so && %{run}
// RUN: %clang -O2 -shared -fPIC '-DNEXT(name)=__libc_##name' %s -o wrapper.so && %{run}
#include "../Inputs/testing.h"
#include <dlfcn.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__libc_malloc(size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);
// NOLINTEND(bugprone-reserved-identifier)

#ifdef NEXT
static void *(*next_malloc)(size_t), *(*next_realloc)(void *, size_t);
static void (*next_free)(void *);

// The program calls this, so it finds what the runtime has hooked.
void find_next(void) {
    next_malloc = (void *(*)(size_t))NEXT(malloc);
    next_realloc = (void *(*)(void *, size_t))NEXT(realloc);
    next_free = (void (*)(void *))NEXT(free);
}

void *malloc(size_t size) {
    return (next_malloc ? next_malloc : __libc_malloc)(size);
}

void *realloc(void *block, size_t size) {
    return (next_realloc ? next_realloc : __libc_realloc)(block, size);
}

void free(void *block) {
    (next_free ? next_free : __libc_free)(block);
}
#else
int main(void) {
    void (*find_next)(void) = (void (*)(void))dlsym(dlopen(NULL, RTLD_NOW), "find_next");
    if (find_next)
        find_next();
    void *block = keep(malloc(10)); // expect allocs=1 alloc_bytes=10 live_bytes=0
    for (size_t size = 1000; size <= 5000; size += 1000)
        block = keep(realloc(block, size)); // expect allocs=5 peak_bytes=5000 live_bytes=0
    __libc_free(block);
    keep(__libc_malloc(20)); // expect allocs=1 live_bytes=20
}
#endif
