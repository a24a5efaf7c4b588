// A loop is marked if it has lost its vector form, or if counting adds more than half to its instructions.
// RUN: %cc -O2 %s && ./a.out && %python %S/Inputs/slowed_loops.py %s
// RUN: rm -r lineprof.out && %cc -O3 %s && ./a.out && %python %S/Inputs/slowed_loops.py %s
// RUN: rm -r lineprof.out && %cc -O2 -flto=thin -fuse-ld=lld %s && ./a.out && %python %S/Inputs/slowed_loops.py %s
// RUN: rm -r lineprof.out && %cc -O2 -fplugin-arg-lineprof-mode=cost %s && ./a.out
// RUN: %profmerge top --by loop --format json > cost.json && grep -q '"slowed_by_counting":\s*false' cost.json
// RUN: not grep '"slowed_by_counting":\s*true' cost.json
#include <stdint.h>

enum { N = 4096 };
#define LOOP __attribute__((noinline)) void

uint8_t bytes[N];
int32_t ints[N];
double reals[N];
long result;
volatile int size = N;

LOOP running_maximum(int n) {
    int32_t best = 0;
    for (int i = 0; i < n; i++) // slowed
        if (ints[i] > best)
            best = ints[i];
    result += best;
}

LOOP maximum_on_one_line(int n) {
    int32_t best = 0;
    for (int i = 0; i < n; i++)
        best = ints[i] > best ? ints[i] : best;
    result += best;
}

LOOP more_counting_than_work(int n) {
    for (int i = 0; i < n; i++) { // slowed
        uint8_t x = bytes[i];
        if (x < 16)
            x = 16;
        if (x > 235)
            x = 235;
        bytes[i] = x;
    }
}

LOOP condition_in_vectors(int n) {
    int lines = 0;
    for (int i = 0; i < n; i++)
        if (bytes[i] == '\n')
            lines++;
    result += lines;
}

LOOP never_vectorized(int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        if (reals[i] > 0)
            sum += reals[i] * reals[i];
    result += (long)sum;
}

int main(void) {
    for (int round = 0; round < 10; round++) {
        running_maximum(size);
        maximum_on_one_line(size);
        more_counting_than_work(size);
        condition_in_vectors(size);
        never_vectorized(size);
    }
}
