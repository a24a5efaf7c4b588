// A server that shuts itself in and becomes another user goes on being recorded. Its children cannot be.
// REQUIRES: root
// RUN: %cc -O2 %s %inputs/busy.c -o app && mkdir jail && ./app 2>&1 | FileCheck %s
// RUN: %expect %inputs/busy.c && %processes | FileCheck %s --check-prefix=WHOLE
// CHECK:      lineprof: cannot write to {{.*}}; this process is not recorded
// CHECK-NEXT: unharmed
// WHOLE:      ending=exit status=0 threads=9
// WHOLE-NEXT: end
#include "../Inputs/testing.h"

void prepare(void) {
    REQUIRE(chroot("jail") == 0 && setuid(65534) == 0);
}
