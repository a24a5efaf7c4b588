// A line that keeps growing is under `leaks`, and one that allocates once is not.
// RUN: %cc -O1 %s -o app && ./app && %profmerge export --format scalene -o out.json
// RUN: %python %S/Inputs/scalene.py out.json && FileCheck %s < out.json
#include <stdlib.h>
#include <unistd.h>

void *volatile kept;

int main(void) {
    kept = malloc(8 << 20);
    for (int i = 0; i < 200; i++) {
        // CHECK: "leaks":{"[[#@LINE+1]]":{"likelihood":{{[0-9.]+}},"velocity_mb_s":{{[0-9.]+}}}},
        kept = malloc(100000);
        usleep(2000);
    }
    return 0;
}
