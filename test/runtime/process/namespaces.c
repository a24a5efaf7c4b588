// A library that dlmopen loads has a libc of its own. It shares the one runtime, whether or not its host has it.
// RUN: %cc -O2 -D_GNU_SOURCE -shared -fPIC -DLIBRARY %s -o library.so
// RUN: %clang -O2 -D_GNU_SOURCE %s -o plain && %cc -O2 -D_GNU_SOURCE %s -o instrumented
// RUN: LINEPROF=0 ./plain && LINEPROF=0 ./instrumented && test ! -e lineprof.out
// RUN: ./plain && %expect %s && %processes | FileCheck %s && rm -r lineprof.out
// RUN: ./instrumented && %expect %s && %processes | FileCheck %s && rm -r lineprof.out
// CHECK-COUNT-4: process run=0 ending=exit status=0 {{.*}} heap_measured $
// CHECK-NEXT:    warning: {{.*}}dlmopen, and the heap of that copy was not measured
// CHECK-NEXT:    end

// A library that is linked to the runtime brings a second copy, which stays idle.
// RUN: %cc -O2 -D_GNU_SOURCE -shared -fPIC -DLIBRARY %s %runtime -Wl,-rpath,%build/lib -o library.so
// RUN: ./instrumented && %expect %s && %processes | FileCheck %s && rm -r lineprof.out

// The runtime is never told of a library that was built without the plugin.
// RUN: %clang -O2 -D_GNU_SOURCE -shared -fPIC -DLIBRARY %s -o library.so
// RUN: ./instrumented keys && %processes | FileCheck %s --check-prefix=UNSEEN
// UNSEEN: warning: {{.*}}dlmopen

// An auditor starts before the program's namespace has a libc.
// RUN: %cc -O2 -D_GNU_SOURCE -shared -fPIC -DAUDITOR %s -o auditor.so
// RUN: LD_AUDIT=./auditor.so ./plain keys 2>&1 | FileCheck %s --check-prefix=AUDIT
// AUDIT: lineprof: not recording: {{.*}}LD_AUDIT
#include "../Inputs/testing.h"
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <string.h>

#if defined(AUDITOR)
unsigned la_version(unsigned version) {
    return version;
}
#elif defined(LIBRARY)
static volatile int signals;

static void note_signal(int signal) {
    signals += signal == SIGURG;
}

static void *count(void *unused) {
    for (int i = 0; i < 100000; i++)
        keep(unused); // expect count=1200000
    return NULL;
}

static int timers(void) {
    FILE *list = fopen("/proc/self/timers", "r");
    int found = 0;
    for (char line[100]; list && fgets(line, sizeof line, list);)
        found += strncmp(line, "ID:", 3) == 0;
    return found;
}

// Every copy of libc hands out the same keys, but a thread has one array for their values.
void use_keys(void) {
    pthread_key_t key;
    REQUIRE(pthread_key_create(&key, NULL) == 0 && pthread_getspecific(key) == NULL);
    REQUIRE(pthread_key_delete(key) == 0);
}

void work(void) {
    use_keys();
    REQUIRE(getenv("LINEPROF") || getenv("LINEPROF_RUN"));

    REQUIRE(signal(SIGURG, note_signal) != SIG_ERR);
    burn_ms(30);
    REQUIRE(signals == 0 && raise(SIGURG) == 0 && signals == 1 && signal(SIGURG, SIG_DFL) == note_signal);
    errno = 0;
    REQUIRE(signal(SIGKILL, note_signal) == SIG_ERR && errno == EINVAL);

    pthread_barrier_t unused;
    int timers_before = timers();
    run_together(count, 2, &unused);
    REQUIRE(timers() == timers_before);

    pid_t child = fork();
    count(NULL);
    if (child == 0)
        exit(0);
    await_success(child);
}
#else
static void *call_in_namespace(const char *function) {
    void *library = dlmopen(LM_ID_NEWLM, "./library.so", RTLD_NOW);
    REQUIRE(library);
    ((void (*)(void))dlsym(library, function))();
    return library;
}

int main(int argc, char **argv) {
    (void)argv;
    const char *function = argc > 1 ? "use_keys" : "work";
    void *first = call_in_namespace(function);
    call_in_namespace(function);
    REQUIRE(dlclose(first) == 0);
    call_in_namespace(function);
}
#endif
