// A privileged program ignores the variables, keeps its files from its user, and leaves no runnable link.
// Set-group-ID is privileged in the same way, and lets the test run as the owner of its folder.
// REQUIRES: root
// RUN: %cc -O2 %s -o app && chgrp 65534 app && chmod g+s app
// RUN: LINEPROF=0 LINEPROF_DIR=chosen LINEPROF_RUNTIME=missing ./app && test ! -e chosen && %expect %s
// RUN: stat -c '%%a %%n' lineprof.out lineprof.out/*.lpbin lineprof.out/*.lpraw | FileCheck %s
// CHECK:      700 lineprof.out
// CHECK-NEXT: 600 {{.*}}.lpbin
// CHECK-NEXT: 600 {{.*}}.lpraw

// RUN: chown 65534 lineprof.out && ./app 2>&1 | FileCheck %s --check-prefix=FOREIGN
// FOREIGN: lineprof: cannot write to {{.*}}: Operation not permitted
#include "../Inputs/testing.h"
#include <sys/auxv.h>

int main(void) { // expect count=1
    REQUIRE(getauxval(AT_SECURE));
}
