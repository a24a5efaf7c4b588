// One block that doubles for as long as the program runs is a leak; one with a bound is not.
//
// RUN: %compile %s -o planted && ./planted
// RUN: profmerge leaks --format json | %check-json 'len(leaks) == 1' 'marked(leaks, "log").live_blocks == 1'
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && ./fixed
// RUN: profmerge leaks --format json | %check-json 'leaks == []' 'marked(held, "log")'
#include "../Inputs/pace.h"

#include <stdlib.h>

static char *records;

int main(void) {
    size_t count = 0, capacity = 0;
    for (int request = 0; request < 160; request++) {
#ifdef FIXED
        count %= 8;
#endif
        if (count++ == capacity) {
            capacity = capacity ? 2 * capacity : 1;
            char *grown = realloc(records, capacity * 65536); // log
            records = grown;
            USE(records);
        }
        SLEEP_MS(3);
    }
}
