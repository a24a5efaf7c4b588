// Of many processes, all figures are kept but only the largest keep timelines, however the files are grouped.
// RUN: %cc -O2 %s -o app && ./app && profmerge merge lineprof.out -o whole.json && %expect --input whole.json %s
// RUN: grep -c '"heap":' whole.json | FileCheck %s --check-prefix=KEPT
// RUN: FileCheck %s < whole.json
// RUN: ls lineprof.out/*.lpraw | split -l 270 - part-
// RUN: profmerge merge @part-aa -o a.json && profmerge merge @part-ab -o b.json
// RUN: profmerge merge b.json a.json | cmp - whole.json
// KEPT: {{^}}256{{$}}
// CHECK: cover only the 256 largest processes
// CHECK: "heap_peak":3000000,{{.*}}"heap":
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile kept;

int main(void) {
    for (size_t i = 1; i <= 300; i++) {
        if (fork() == 0) {
            kept = malloc(i * 10000); // expect count=300 allocs=300 live_bytes=451500000 peak_bytes=3000000
            _exit(0);
        }
        wait(NULL);
    }
    return 0;
}
