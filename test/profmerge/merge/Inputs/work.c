#include <stdlib.h>
#include <string.h>

static void *volatile kept;

static void fill(size_t size) {
    char *block = malloc(size);
    memset(block, 1, size);
    kept = block;
}

int main(int argc, char **argv) {
    int passes = argc > 1 ? atoi(argv[1]) : 1;
    volatile int odd = 0, even = 0;
    for (int i = 0; i < passes; i++)
        fill(100);
    if (passes % 2) odd++; else even++;
    for (int i = 0; i < passes; i++) { if (passes % 2) odd++; }
    return 0;
}
