// A system call for each byte is advice; a buffered stream is not.
//
// RUN: %compile %s -o planted && ./planted && profmerge advise | FileCheck %s
// RUN: profmerge advise --format json | %check-json '[finding.rule for finding in advice] == ["small_system_calls"]'
// RUN: profmerge clean && LINEPROF_TIME=0 ./planted && profmerge advise | FileCheck %s --check-prefix UNSAMPLED
// UNSAMPLED: Evidence It called write {{.*}} times.
// UNSAMPLED-NEXT: Gain Not known without sampling.
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && ./fixed && profmerge advise | FileCheck %s --check-prefix FIXED
// FIXED: No advice
#include "../Inputs/pace.h"

#include <stdio.h>
#include <unistd.h>

int main(void) {
    FILE *out = fopen("/dev/null", "w");
    if (!out)
        return 1;
    int descriptor = fileno(out);
    FOR_CPU_MS(120) {
        for (int i = 0; i < 200000; i++) {
#ifdef FIXED
            fputc('x', out);
#else
            // CHECK: 1. Many small system calls
            // CHECK-NEXT: system_calls.c:[[@LINE+2]] in main
            // CHECK: Evidence It ran {{.*}} times and spent {{.*}} each time in {{.*}}write
            sink += write(descriptor, "x", 1);
#endif
        }
    }
    return fclose(out);
}
