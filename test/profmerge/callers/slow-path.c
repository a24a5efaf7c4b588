// Lines that seldom run do not keep a function from being a wrapper.
//
// RUN: %cc -O2 %s -o app && LINEPROF_TIME=0 ./app
// RUN: profmerge top --sort allocs --format json | %{check-json} \
// RUN:     '[(c.function, c.through, c.value) for c in rows[0].wrapper.callers] == \
// RUN:      [("main", "collecting_alloc", 750), ("main", "collecting_alloc", 250)]'
#include <stdlib.h>

static void *volatile kept;
static volatile int steps, budget = 500;

static void raw_alloc(void) {
    kept = malloc(8);
}

static void collecting_alloc(void) {
    if (--budget == 0) {
        steps += 1;
        steps += 2;
        steps += 3;
        steps += 4;
        steps += 5;
        steps += 6;
        steps += 7;
        steps += 8;
        steps += 9;
        steps += 10;
        steps += 11;
        steps += 12;
        raw_alloc();
        return;
    }
    raw_alloc();
}

int main(void) {
    for (int i = 0; i < 750; i++)
        collecting_alloc();
    for (int i = 0; i < 250; i++)
        collecting_alloc();
}
