// The report for a program that was killed, as by the kernel when memory runs out.
// RUN: %cc -O2 -pthread %s -o app
// RUN: not --crash %profmerge run -- ./app 2>&1 | FileCheck %s
// RUN: %{holds} 'processes[0].signal == 9' 'ended_early' 'rss.end >= 48 * MB'

// The same when only a child of the command is killed. The status is then the shell's.
// RUN: %profmerge run -- sh -c './app; exit 0' 2>&1 | FileCheck %s --check-prefix=CHILD
// CHILD: process {{[0-9]+}} (./app): {{.*}}; last resident size {{[0-9.]+}} MiB
// CHILD: Lines that hold the most memory
// CHILD: Where each thread was
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MB = 1 << 20 };
char *volatile kept;

// CHECK: (./app): killed by SIGKILL (signal 9); last resident size {{[0-9.]+}} MiB
// CHECK: Lines that hold the most memory
static void grow(void) {
    for (int i = 0; i < 48; i++) {
        // CHECK-NEXT: 48.0 MiB {{.*}}killed.c:[[#@LINE+1]]
        kept = malloc(MB);
        memset(kept, 1, MB);
    }
}

// CHECK: Where each thread was
static void *park(void *unused) {
    // CHECK-DAG: killed.c:[[#@LINE+1]] in park
    pause();
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, park, NULL);
    grow();
    usleep(500000);
    // CHECK-DAG: killed.c:[[#@LINE+1]] in main
    kill(getpid(), SIGKILL);
    return 0;
}
