// 50 million live blocks, in a file of the usual size.
// REQUIRES: heavy
// RUN: %cc -O2 %s -o app && ./app && %expect %s
// RUN: test $(stat -c %%s lineprof.out/*.lpraw) -lt 200000
#include "../Inputs/testing.h"

int main(void) {
    void **list = NULL;
    for (int i = 0; i < 50000000; i++) {
        void **node = malloc(8); // expect allocs=50000000 peak_bytes=400000000 live_bytes=80000000
        REQUIRE(node);
        *node = (void *)list;
        list = node;
    }
    for (int i = 0; i < 40000000; i++) {
        void **next = (void **)*list;
        free((void *)list);
        list = next;
    }
    keep((void *)list);
}
