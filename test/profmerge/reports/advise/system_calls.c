// A system call for each byte is advice; a buffered stream is not.
//
// RUN: %compile %s -o planted && ./planted && profmerge advise | FileCheck %s
// RUN: profmerge advise --format json | %check-json '[finding.rule for finding in advice] == ["small_system_calls"]'
// RUN: profmerge merge -o merged.json && profmerge advise merged.json | FileCheck %s
// RUN: profmerge clean && LINEPROF_TIME=ticks ./planted && profmerge advise | FileCheck %s
//
// Without the measurement there is no finding, and a note says so.
// RUN: profmerge clean && LINEPROF_TIME=0 ./planted
// RUN: profmerge advise --format json | %check-json 'advice == []' '"small system calls, which need samples" in not_checked'
// RUN: profmerge advise %S/../../raw/Inputs/version-1 --format json | %check-json '"an older lineprof" in not_checked'
// RUN: profmerge advise merged.json --format json | %check-json '"older" not in not_checked'
//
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
            // CHECK: Evidence It spent {{.*}} in {{.*}}write on calls of at most 2.00 KiB. The {{.*}} moved 1 B on average.
            sink += write(descriptor, "x", 1);
#endif
        }
    }
    return fclose(out);
}
