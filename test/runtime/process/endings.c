// Each way out of a process is noted, with its status.
// RUN: %cc -O2 %s -o app
// RUN: for way in exit _exit _Exit quick_exit execl execle execlp execv failed-exec kill busy blocked; do ./app $way || true; done
// RUN: %processes | FileCheck %s
// CHECK:      ending=exit status=3 {{.*}} heap_measured $ ./app exit
// CHECK-NEXT: ending=exit status=4 {{.*}} heap_measured $ ./app _exit
// CHECK-NEXT: ending=exit status=5 {{.*}} heap_measured $ ./app _Exit
// CHECK-NEXT: ending=exit status=-1 {{.*}} heap_measured $ ./app quick_exit
// CHECK-NEXT: ending=exec {{.*}} heap_measured $ ./app execl
// CHECK-NEXT: ending=exec {{.*}} heap_measured $ ./app execle
// CHECK-NEXT: ending=exec {{.*}} heap_measured $ ./app execlp
// CHECK-NEXT: ending=exec {{.*}} heap_measured $ ./app execv
// CHECK-NEXT: ending=unknown {{.*}} ended_early $ ./app failed-exec
// CHECK-NEXT: ending=unknown {{.*}} ended_early $ ./app kill
// CHECK-NEXT: ending=exit status=0 threads=2 {{.*}} ended_early $ ./app busy
// CHECK-NEXT: ending=exit status=0 threads=2 {{.*}} heap_measured $ ./app blocked

// RUN: ./app execle | FileCheck %s --check-prefix=ARGUMENTS
// ARGUMENTS: one two given
#include "../Inputs/testing.h"
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>

static atomic_int other_tid;

static void *spin_or_block(void *blocks) {
    other_tid = (int)syscall(SYS_gettid);
    while (other_tid)
        if (blocks)
            pause();
    return NULL;
}

static void await_state(char wanted) {
    for (char state = 0; state != wanted; usleep(1000)) {
        char path[64];
        snprintf(path, sizeof path, "/proc/self/task/%d/stat", other_tid);
        FILE *file = fopen(path, "r");
        if (!file)
            continue;
        REQUIRE(fscanf(file, "%*d %*s %c", &state) == 1);
        fclose(file);
    }
}

static void leave_a_thread(int blocks) {
    pthread_t thread;
    pthread_create(&thread, NULL, spin_or_block, blocks ? &thread : NULL);
    await_state(blocks ? 'S' : 'R');
}

int main(int argc, char **argv) {
    const char *way = argv[argc - 1];
    if (!strcmp(way, "exit"))
        exit(3);
    if (!strcmp(way, "_exit"))
        _exit(4);
    if (!strcmp(way, "_Exit"))
        _Exit(5);
    if (!strcmp(way, "quick_exit"))
        quick_exit(6);
    if (!strcmp(way, "execl"))
        execl("/bin/true", "true", NULL);
    if (!strcmp(way, "execle"))
        execle("/bin/sh", "sh", "-c", "echo $0 $1 $V", "one", "two", NULL, (char *[]){"V=given", NULL});
    if (!strcmp(way, "execlp"))
        execlp("true", "true", NULL);
    if (!strcmp(way, "execv"))
        execv("/bin/true", (char *[]){"true", NULL});
    if (!strcmp(way, "failed-exec"))
        execlp("./missing", "missing", NULL);
    if (strcmp(way, "busy") != 0 && strcmp(way, "blocked") != 0)
        raise(SIGKILL);
    leave_a_thread(!strcmp(way, "blocked"));
}
