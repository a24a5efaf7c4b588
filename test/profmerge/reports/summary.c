// The summary of a watched run with a child that is killed.
//
// RUN: %compile %s -o app && { profmerge run -- ./app 'two words'; test $? = 3; }
// RUN: profmerge summary | FileCheck %s
// RUN: profmerge summary --format json | %check-json 'format == "lineprof-summary"' 'runs == 1' \
// RUN:     'heap.peak_bytes == 40 << 20' 'marked([heap.peak_line], "peak")' 'heap.live_bytes == 8 << 20' \
// RUN:     'totals.copy_bytes == 8 << 20' 'abs(copy_bytes_per_s * wall_ns / 1e9 - (8 << 20)) < 1' \
// RUN:     'growth_bytes_per_s == 0' 'abs(cores_used - cpu_ns / wall_ns) < 1e-6' \
// RUN:     'rss.peak >= 40 << 20' 'rss.n > 0' 'rss.peak >= max(rss.mean, rss.begin, rss.end) > 0' \
// RUN:     'processes[0].exit_status == 3' 'processes[1].ended_early' 'ranks == [] and imbalance is None' \
// RUN:     'max(bytes for time, bytes in marked(heap.lines, "peak").timeline) == 32 << 20'
//
// A merged profile gives the same summary, and an unwatched run has no resident figures.
// RUN: profmerge merge -o merged.json && diff <(profmerge summary) <(profmerge summary merged.json)
// RUN: profmerge clean && { ./app; test $? = 3; }
// RUN: profmerge summary --format json | %check-json 'rss is None' 'totals.wait_ns is None'
#include "Inputs/pace.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// CHECK: 1 run, 2 processes
// CHECK: Command ./app 'two words'
// CHECK-NEXT: Status 1 exited with status 3, 1 killed
// CHECK-NEXT: Time {{.*}} wall, {{.*}} CPU ({{.*}} user, {{.*}} system), {{.*}} cores used of
// CHECK: Heap 40.0 MiB in 2 allocations; 8.00 MiB still live
// CHECK-NEXT: Heap peak 40.0 MiB in process {{[0-9]+}}, held by {{.*}}summary.c:[[#PEAK:]] (80.0%), {{.*}} (20.0%)
// CHECK-NEXT: Growth {{.*}}/s
// CHECK-NEXT: Copied 8.00 MiB, {{.*}}/s
// CHECK-NEXT: Executed {{.*}} estimated instructions
// CHECK-NEXT: Resident peak {{.*}} MiB, mean
// CHECK: Memory over
// CHECK: █{{.*}}▂| 40.0 MiB heap
// CHECK-NEXT: █{{.*}} | 32.0 MiB {{.*}}summary.c:[[#PEAK]]
// CHECK: Processes
// CHECK: Hottest lines, by CPU time
// CHECK: Where each thread was
// CHECK: raise(SIGKILL);

static char *kept;

int main(void) {
    if (fork() == 0)
        raise(SIGKILL);
    wait(NULL);
    kept = malloc(8 << 20);
    char *scratch = malloc(32 << 20); // peak
    memset(scratch, 1, 32 << 20);
    USE(scratch);
    memcpy(kept, scratch, 8 << 20);
    USE(kept);
    COMPUTE(300);
    free(scratch);
    SLEEP_MS(200);
    return 3;
}
