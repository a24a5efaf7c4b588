// Time in the hooks is overhead and in no line, while the allocator's own time stays with the line that called it.
// RUN: %cc -O2 %s -o app && ./app && profmerge merge -o first.json
// RUN: profmerge export --format folded > folded.txt
// RUN: grep -E 'main.*;[_a-zA-Z]*(malloc|free) ' folded.txt && not grep -E 'lineprof\)|liblineprof_rt' folded.txt
//
// DEFINE: %{check} = %python %S/../reports/Inputs/check_json.py
// RUN: profmerge summary --format json | %{check} 'overhead_ns > 0' 'totals.library_ns > 0' \
// RUN:     'abs(overhead_share * (overhead_ns + totals.own_ns + totals.library_ns + totals.system_ns) - overhead_ns) < 1e3'
// RUN: profmerge top --format json | %{check} 'abs(sum(row.cpu_share for row in rows) - 1) < 0.05'
// RUN: diff <(profmerge summary | grep ^Overhead) <(profmerge summary first.json | grep ^Overhead)
//
// RUN: profmerge clean && LINEPROF_TIME=0 ./app
// RUN: profmerge summary --format json | %{check} 'overhead_ns is None' 'overhead_share is None'
#include "../reports/Inputs/pace.h"

#include <stdlib.h>

int main(void) {
    FOR_CPU_MS(400) {
        for (int i = 0; i < 100000; i++) {
            void *block = malloc(24);
            USE(block);
            free(block);
        }
    }
}
