// Even a small leak in a program that mostly sleeps, and is killed, leaves a rising timeline of bounded size.
// RUN: %cc -O2 %s -o app && LINEPROF_TIME=0 not --crash ./app
// RUN: profmerge merge | %python %inputs/timelines.py | FileCheck %s
#include "../Inputs/testing.h"
#include <signal.h>

int main(void) {
    for (int i = 0; i < 200; i++) {
        // CHECK: line [[@LINE+1]]: rises to 20000 in {{1[0-9]|[2-6][0-9]}} points
        keep(malloc(100));
        usleep(200);
    }
    for (int i = 0; i < 20000; i++)
        // CHECK: line [[@LINE+1]]: rises to 40000000 in {{[0-9]|[1-6][0-9]}} points
        keep(malloc(2000));
    raise(SIGKILL);
}
