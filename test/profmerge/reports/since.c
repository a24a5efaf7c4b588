// --since leaves what happened after a snapshot, and no peak from before it.
//
// RUN: %compile %s -o app && ./app 'profmerge merge -o snapshot.json'
// RUN: profmerge top --since snapshot.json --sort count -n 0 --format json | %check-json \
// RUN:     'marked(rows, "keep").count == marked(rows, "keep").allocs == 100' \
// RUN:     'marked(rows, "keep").live_bytes == 100 * 4096' 'marked(rows, "keep").peak_bytes is None' \
// RUN:     'not any(row.source.endswith("// set-up") for row in rows)'
// RUN: profmerge top --since snapshot.json --by function --sort calls --format json | %check-json \
// RUN:     'named(rows, "serve").calls == 1'
// RUN: profmerge summary --since snapshot.json --format json | %check-json 'heap.alloc_bytes == 100 * 4096' \
// RUN:     'heap.live_bytes == 140 * 4096' 'heap.peak_bytes is None' 'heap.peak_line is None' \
// RUN:     'abs(growth_bytes_per_s * wall_ns / 1e9 - 100 * 4096) < 1' 'heap.timeline[0] == [0, 40 * 4096]' \
// RUN:     'len(processes) == 1'
// RUN: profmerge summary --since snapshot.json | FileCheck %s --implicit-check-not 'Heap peak'
// CHECK: figures cover the time since snapshot.json
// RUN: profmerge leaks --since snapshot.json --format json | %check-json 'marked(leaks, "keep")'
// RUN: { profmerge top --since snapshot.json --sort peak_bytes; test $? = 2; }
//
// RUN: profmerge merge -o whole.json
// RUN: { profmerge top --since whole.json snapshot.json 2> error; test $? = 2; }
// RUN: FileCheck %s --check-prefix LATER < error
// LATER: whole.json: the snapshot is later than the inputs
//
// RUN: profmerge clean && ./app true
// RUN: { profmerge summary --since snapshot.json 2> error; test $? = 2; }
// RUN: FileCheck %s --check-prefix OTHER < error
// OTHER: snapshot.json: the snapshot is of another run
#include "Inputs/pace.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void serve(int requests) {
    for (int i = 0; i < requests; i++) {
        USE(malloc(4096)); // keep
        SLEEP_MS(8);
    }
}

int main(int argc, char **argv) {
    if (fork() == 0)
        _exit(0);
    wait(NULL);
    void *scratch = malloc(8 << 20); // set-up
    USE(scratch);
    free(scratch);
    serve(40);
    if (argc != 2 || system(argv[1]) != 0)
        return 1;
    serve(100);
}
