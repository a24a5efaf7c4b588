// 400 instrumented libraries, loaded by a plain program and called from a thread that is older than the runtime.
// REQUIRES: heavy
// RUN: for i in $(seq 400); do %cc -O1 -shared -fPIC -DNAME=work$i %s -o lib$i.so || exit 1; done
// RUN: %clang -O2 %s -o app && ./app && %expect %s
#include "../Inputs/testing.h"
#include <dlfcn.h>

#ifdef NAME
void *NAME(void) {
    return keep(malloc(10)); // expect count=800 allocs=800 live_bytes=8000 peak_bytes=8000
}
#else
enum { LIBRARIES = 400 };
static void *(*functions[LIBRARIES])(void);
static pthread_barrier_t loaded;

static void *call_all(void *unused) {
    pthread_barrier_wait(&loaded);
    for (int i = 0; i < LIBRARIES; i++)
        functions[i]();
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_barrier_init(&loaded, NULL, 2);
    pthread_create(&thread, NULL, call_all, NULL);
    for (int i = 0; i < LIBRARIES; i++) {
        char path[32], name[32];
        snprintf(path, sizeof path, "./lib%d.so", i + 1);
        snprintf(name, sizeof name, "work%d", i + 1);
        functions[i] = (void *(*)(void))dlsym(dlopen(path, RTLD_NOW), name);
        REQUIRE(functions[i]);
    }
    call_all(NULL);
    pthread_join(thread, NULL);
}
#endif
