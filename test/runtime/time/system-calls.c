// A sample interrupts no system call, and user and system time each go to their own line.
// RUN: %cc -O2 %s -o app && ./app && %expect %s && profmerge summary | not grep 'samples \(miss\|hold\)'
// RUN: rm -r lineprof.out && env LINEPROF_TIME=ticks ./app && %expect %s
#include "../Inputs/testing.h"
#include <fcntl.h>
#include <poll.h>
#include <signal.h>

int main(void) {
    static char buffer[1 << 20];
    int zeros = open("/dev/zero", O_RDONLY);
    for (long end = cpu_ms() + 200; cpu_ms() < end;)
        REQUIRE(read(zeros, buffer, sizeof buffer) == sizeof buffer); // expect system_ns>=1.2e8 system_ns<=2.8e8
    burn_ms(200);                                                     // expect library_ns>=1.2e8 library_ns<=2.8e8 system_ns<=5e7
    for (long end = cpu_ms() + 200; cpu_ms() < end;)
        REQUIRE(poll(NULL, 0, 0) == 0);
    sigset_t none = {0};
    for (long end = cpu_ms() + 200; cpu_ms() < end;)
        for (int i = 0; i < 1000; i++)
            sigprocmask(SIG_SETMASK, &none, NULL); // expect total_ns>=4e7
}
