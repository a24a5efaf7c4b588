// A host works for a second before it loads instrumented code. The process's wall and CPU time both start at the load,
// however it ends, and a note names that as the cause of the missing time.
// RUN: %clang -O2 %s -o host
// RUN: %cc -O2 -DLIBRARY -shared -fPIC %s -o library.so

// RUN: %profmerge run -- ./host exit 2>&1 | FileCheck %s --implicit-check-not=short-lived
// RUN: %{holds} '0.19e9 < cpu_ns < 0.8e9' 'cores_used < 1.1'
// CHECK: note: wall and CPU time lack what a process spent before it loaded instrumented code

// With no samples to refresh its own times, a killed process has only those of the watcher.
// RUN: rm -r lineprof.out
// RUN: env LINEPROF_TIME=0 not --crash %profmerge run -- ./host kill 2>&1 | FileCheck %s
// RUN: %{holds} '0.19e9 < cpu_ns < 0.8e9' 'cores_used < 1.1'

// The time before an exec is that of another program, and must not be taken off twice.
// RUN: rm -r lineprof.out
// RUN: env LINEPROF_TIME=0 not --crash %profmerge run -- ./host exec 2>&1 | FileCheck %s
// RUN: %{holds} 'processes[1].instrumented' '0.19e9 < processes[1].user_ns + processes[1].system_ns < 0.8e9'
#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef LIBRARY
int answer(void) {
    return 42;
}
#else
static void work(clock_t length) {
    clock_t end = clock() + length;
    while (clock() < end)
        continue;
}

int main(int argc, char **argv) {
    const char *ending = argv[argc - 1];
    work(CLOCKS_PER_SEC);
    if (strcmp(ending, "exec") == 0)
        return execl(argv[0], argv[0], "kill", (char *)NULL);
    if (!dlopen("./library.so", RTLD_NOW))
        return 1;
    work(CLOCKS_PER_SEC / 5);
    return strcmp(ending, "kill") == 0 ? raise(SIGKILL) : 0;
}
#endif
