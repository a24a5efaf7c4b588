// A plain program locks its memory, and only then loads an instrumented library. The runtime unlocks itself.
// REQUIRES: lockable-memory
// RUN: %cc -O2 -shared -fPIC -DLIBRARY %s -o library.so && %clang -O2 %s -o app
// RUN: ./app && %expect %s && %processes | not grep warning
#include "../Inputs/mappings.h"
#include <dlfcn.h>
#include <sys/mman.h>

#ifdef LIBRARY
void *work(void) {
    return keep(malloc(10)); // expect count=1 allocs=1
}
#else
int main(void) {
    free(keep(malloc(1)));
    REQUIRE(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
    long locked = status_kib("VmLck:");
    void *(*work)(void) = (void *(*)(void))dlsym(dlopen("./library.so", RTLD_NOW), "work");
    REQUIRE(work && work());
    REQUIRE(mapping_at((void *)work).is_locked);
    REQUIRE(status_kib("VmLck:") - locked < 256);
}
#endif
