// OpenMP moves a region into a function of its own, which the library's threads call. Its lines keep their figures.
// DEFINE: %{run} = %clang main.o -l:libomp.so.5 -o main && env OMP_WAIT_POLICY=passive ./main && %expect %s && rm -r lineprof.out
// RUN: %cc -O0 -fopenmp -c %s -o main.o && %{run}
// RUN: %cc -O2 -fopenmp -c %s -o main.o && %{run}
#include <stdlib.h>

static void *volatile blocks[1000];

static int weigh(int n) { // expect count=1000
    return n % 4 == 0;    // expect count=1000
}

int main(void) {
    int heavy = 0, threads = 0, tasks = 0;
#pragma omp parallel for num_threads(4) reduction(+ : heavy) schedule(static, 10)
    for (int i = 0; i < 1000; i++) {
        if (weigh(i)) {             // expect count=1000
            blocks[i] = malloc(24); // expect count=250 allocs=250 alloc_bytes=6000 live_bytes=6000
            heavy++;                // expect count=250
        }
    }
#pragma omp parallel num_threads(4)
    {
#pragma omp critical
        threads++; // expect count=4
#pragma omp single
        for (int i = 0; i < 20; i++) { // expect count=21
#pragma omp task shared(tasks)
            __atomic_fetch_add(&tasks, 1, __ATOMIC_RELAXED); // expect count=20
        }
    }
    return heavy != 250 || threads != 4 || tasks != 20; // expect count=1
}
