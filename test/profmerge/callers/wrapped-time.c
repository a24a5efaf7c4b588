// Sampled time and waiting in a wrapper, in the reports that rank by them.
//
// RUN: %cc -O2 %s -o app && profmerge run -- ./app 2>&1 | FileCheck %s
// RUN: profmerge summary | FileCheck %s
// RUN: profmerge advise | FileCheck %s
// CHECK:      Hottest lines, by CPU time
// CHECK:      memset(block, value, size);
// CHECK-NEXT: wrapped-time.c:[[#]] {{[0-9.]+}}% from busy
//
// A short function that does its own work is no wrapper.
// RUN: profmerge top --format json | %{check-json} 'marked(rows, "own").cpu_share > 0.02' \
// RUN:     'marked(rows, "own").wrapper is None' 'marked(rows, "library").wrapper.measure == "cpu_ns"'
//
// RUN: profmerge top --sort wait_ns --format json | %{check-json} \
// RUN:     'marked(rows, "waits").wrapper.callers[0].function == "busy"'
// RUN: profmerge callers nanosleep --depth 2 --format json | %{check-json} 'sort == "wait_ns"' \
// RUN:     'marked(callers, "waits").callers[0].function == "busy"'
//
// A sleep is listed as idle only if it is a large part of the wall time, which a loaded machine would stretch.
// RUN: profmerge merge | sed 's/"wall_ns":[0-9]*/"wall_ns":700000000/' > brisk.json
// RUN: profmerge advise brisk.json | grep -A2 'Idlest lines' | grep '% from busy'
// RUN: profmerge advise brisk.json --format json | %{check-json} \
// RUN:     'marked(idlest, "waits").wrapper.callers[0].function == "busy"'
#include "../reports/Inputs/pace.h"

#include <string.h>

static char block[1 << 20];
static volatile size_t size = sizeof block;

static void clear(int value) {
    memset(block, value, size); // library
    USE(block);
}

static void rest(int ms) {
    SLEEP_MS(ms); // waits
}

__attribute__((noinline)) static void divide(unsigned long by) {
    sink = ~sink / by / by / by / by / by / by; // own
}

static void busy(void) {
    FOR_CPU_MS(250)
    clear(1);
    FOR_CPU_MS(100)
    for (int i = 0; i < 10000; i++)
        divide(size);
    rest(300);
}

int main(void) {
    clear(0);
    divide(size);
    rest(0);
    busy();
}
