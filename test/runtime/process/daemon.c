// A daemon changes directory, closes every descriptor and reuses them. It is recorded all the same.
// RUN: %cc -O2 -D_GNU_SOURCE -c %inputs/busy.c && %cc -O2 -D_GNU_SOURCE %s busy.o -o app
// RUN: ./app 3>&1 | FileCheck %s --check-prefix=OUTPUT --match-full-lines --implicit-check-not={{.}}
// RUN: %expect %s %inputs/busy.c && %processes | FileCheck %s
// OUTPUT: unharmed
// CHECK-COUNT-3: ending=exit status=0
// CHECK-NEXT: end
#include "../Inputs/testing.h"

void prepare(void) {
    REQUIRE(daemon(0, 0) == 0); // expect count=1
    dup2(3, STDOUT_FILENO);
    dup2(3, STDERR_FILENO);
    closefrom(3); // expect count=1
}
