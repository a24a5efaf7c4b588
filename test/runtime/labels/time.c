// Samples go to their thread and phase, also those of threads that are gone, and each label knows its least and most
// CPU time.
// RUN: %cc -O2 %s -o app && ./app && %labels thread %s && %labels phase %s
// RUN: profmerge export --format csv --thread shard --phase late | %expect --csv - %s
// RUN: profmerge merge | %python -c "import json, sys; \
// RUN:   [group] = [g for g in json.load(sys.stdin)['processes'][0]['thread_groups'] if g['label'] == 'shard']; \
// RUN:   assert group['threads'] == 3 and 0 < group['least_ns'] < 2e8 <= group['most_ns'] < group['cpu_ns'], group"
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>

static void *shard(void *role) {
    if (!role)
        burn_ms(20); // expect total_ns=0
    else
        burn_ms(220); // expect total_ns>=1.5e8
    return NULL;
}

static void *other(void *unused) {
    burn_ms(50); // expect total_ns=0
    return unused;
}

int main(void) {
    run_in_thread(shard, NULL);
    run_in_thread(shard, NULL);
    lineprof_phase("late");
    run_in_thread(shard, "large");
    run_in_thread(other, NULL);
    burn_ms(50); // expect total_ns=0
}
