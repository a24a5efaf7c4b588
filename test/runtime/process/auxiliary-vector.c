// The variables that lineprof adds leave the auxiliary vector after `environ`, and the last string on the stack last.
// RUN: %cc -O2 -D_GNU_SOURCE %s -o app && ./app && %processes | FileCheck %s
// RUN: rm -r lineprof.out && env -i LINEPROF_DIR=lineprof.out A=1 ./app && %processes | FileCheck %s
// RUN: rm -r lineprof.out && env LD_PRELOAD=%runtime ./app && %processes | FileCheck %s
// Each way to start a child passes the variables on.
// CHECK-COUNT-7: process run=0 ending={{exit|exec}}
// CHECK-NEXT:    end

// A program that cannot record adds a variable too.
// RUN: %cc -O2 -D_GNU_SOURCE -static %s -o static && ./static 2>&1 | count 1
#include "../Inputs/testing.h"
#include <spawn.h>
#include <string.h>
#include <sys/auxv.h>

static char **end_of(char **entries) {
    while (*entries)
        entries++;
    return entries;
}

static void check(char **entries, char **original) {
    REQUIRE(end_of(entries)[-1] == end_of(original)[-1]);
    const unsigned long *copy = (unsigned long *)end_of(entries) + 1, *vector = (unsigned long *)end_of(original) + 1;
    for (; vector[0] != AT_NULL; copy += 2, vector += 2)
        REQUIRE(copy[0] == vector[0] && copy[1] == vector[1]);
    REQUIRE(copy[0] == AT_NULL);
}

int main(int argc, char **argv, char **envp) {
    check(environ, argv + argc + 1);
    check(envp, argv + argc + 1);
    if (argc > 1)
        return 0;
    char *arguments[] = {argv[0], "child", NULL}, command[100];
    pid_t child = 0;
    snprintf(command, sizeof command, "exec %s child", argv[0]);
    REQUIRE(system(command) == 0);
    REQUIRE(posix_spawn(&child, argv[0], NULL, NULL, arguments, environ) == 0);
    await_success(child);
    REQUIRE(posix_spawn(&child, argv[0], NULL, NULL, arguments, envp) == 0);
    await_success(child);
    if ((child = fork()) == 0)
        execl(argv[0], argv[0], "child", NULL);
    await_success(child);
    execve(argv[0], arguments, envp);
    return 1;
}
