// Through a wrapper of malloc, the path to blame is the one that grows, not the one that holds the most.
//
// RUN: %compile %s -o planted && ./planted
// RUN: profmerge leaks --format json | %check-json 'len(leaks) == 1' 'leaks[0].function == "allocate"' \
// RUN:     'marked(leaks[0].path, "leak")' 'leaks[0].path_bytes == 200 * 1000'
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && ./fixed
// RUN: profmerge leaks --format json | %check-json 'leaks == []' 'held[0].live_bytes == 1000 * 1000'
#include "../Inputs/pace.h"

#include <stdlib.h>

static void *allocate(size_t size) {
    void *block = malloc(size);
    USE(block);
    return block;
}

int main(void) {
    for (int i = 0; i < 1000; i++)
        allocate(1000); // table
    for (int request = 0; request < 200; request++) {
        void *reply = allocate(1000); // leak
        USE(reply);
#ifdef FIXED
        free(reply);
#endif
        SLEEP_MS(2);
    }
}
