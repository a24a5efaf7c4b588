// A line that leaks is told so first, and is not told to reuse blocks that are all still live.
//
// RUN: %compile %s -o app && ./app
// RUN: profmerge advise --format json | %check-json \
// RUN:     '[finding.rule for finding in advice if finding.source.endswith("// all")] == ["leak"]' \
// RUN:     '[finding.rule for finding in advice if finding.source.endswith("// some")] == ["leak", "allocation_in_loop"]' \
// RUN:     'not any("reuse" in finding.fix for finding in advice)'
// RUN: profmerge advise -n 1 --format json | %check-json '[finding.rule for finding in advice] == ["leak"]'
#include "../Inputs/pace.h"

#include <stdlib.h>

int main(void) {
    for (int request = 0; request < 100; request++) {
        for (int i = 0; i < 10000; i++) {
            USE(malloc(16));          // all
            void *reply = malloc(16); // some
            USE(reply);
            if (i % 10)
                free(reply);
        }
        SLEEP_MS(3);
    }
}
