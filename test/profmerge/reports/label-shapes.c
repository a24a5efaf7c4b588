// Which threads count as an imbalance, and how long labels are cut.
//
// RUN: %compile -I %include %s -o app
// RUN: LINEPROF_DIR=peers ./app pool-1 pool-22 && profmerge summary peers | FileCheck %s --check-prefix=PEERS
// PEERS: Imbalance: thread 'pool-1' took {{.*}} of CPU time, and 'pool-22' only
//
// Threads with different jobs are no imbalance, and neither are the first threads of two runs.
// RUN: LINEPROF_DIR=others ./app reader writer && LINEPROF_DIR=alone ./app
// RUN: profmerge summary others alone --format json | %check-json 'thread_imbalance is None' 'len(threads) == 3'
//
// A program with one thread and no phase has neither table in its summary.
// RUN: profmerge summary alone | FileCheck %s --check-prefix=ALONE \
// RUN:     --implicit-check-not=Threads --implicit-check-not=Phases
// ALONE: Hottest lines
// RUN: profmerge top --by phase --thread main --phase '(no phase)' --format json alone \
// RUN:     | %check-json '[row.phase for row in rows] == ["(no phase)"]' 'rows[0].count > 0'
//
// RUN: for sort in cpu_ns own_ns live_bytes work; do profmerge top --by phase --sort $sort peers; done > tables
// RUN: grep -v ^note: tables | not grep '.\{101\}'
// RUN: FileCheck %s --check-prefix=LONG < tables
// LONG: a_benchmark_{{.*}}...{{.*}}/1024
// RUN: profmerge top --by phase --exact peers | grep 'a_benchmark_with_a_name_that_is_much_too_long.*table/1024'
#define _GNU_SOURCE
#include "Inputs/pace.h"

#include <lineprof/lineprof.h>
#include <pthread.h>

static void *work(void *name) {
    pthread_setname_np(pthread_self(), name);
    COMPUTE(200);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 0;
    lineprof_phase("a_benchmark_with_a_name_that_is_much_too_long_for_the_last_column_of_any_table/1024");
    lineprof_work(1000);
    pthread_t busy;
    pthread_create(&busy, NULL, work, argv[1]);
    pthread_setname_np(pthread_self(), argv[2]);
    pthread_join(busy, NULL);
    return 0;
}
