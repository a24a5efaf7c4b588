// A fork that passes every hook is noticed at the child's first allocation.
// RUN: %cc -O2 %s -o app && ./app && %expect %s && %processes | FileCheck %s
// CHECK: ending=exit status=0 {{.*}} heap_peak=1000
// CHECK: ending=exit status=0 {{.*}} heap_peak=10
#include "../Inputs/testing.h"
#include <sys/syscall.h>

int main(void) {
    void *inherited = keep(malloc(1000)); // expect live_bytes=1000
    long pid = SYS_fork;
    __asm__ volatile("syscall" : "+a"(pid) : : "rcx", "r11", "memory");
    if (pid == 0) {
        free(inherited);
        _exit(!keep(malloc(10)));
    }
    await_success((pid_t)pid);
}
