// Once the table of samples is past its limit, time still reaches its line, and a note says that totals are too low.
// RUN: %cc -O0 %s -o app && LINEPROF_PATHS=3 ./app && %expect %s && %processes | FileCheck %s
// CHECK:     warning: {{.*}}the table of calling paths filled
// CHECK-NOT: table of samples
#include "../Inputs/testing.h"

static void first(void) {
    burn_ms(50); // expect total_ns>=10000000
}

static void second(void) {
    burn_ms(50); // expect total_ns>=10000000
}

static void middle(void) {
    first();
    second();
}

static void outer(void) {
    middle();
}

int main(void) {
    outer();
}
