#include <stdlib.h>

static void *volatile kept;

int main(void) {
    for (int i = 0; i < 3; i++) // expect count=4
        kept = malloc(100);     // expect count=3 allocs=3 alloc_bytes=300 live_bytes=300
    return 0;
}
