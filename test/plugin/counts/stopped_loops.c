// A crash in a loop that counts in registers loses at most 65,536 passes, never the first one, and adds at most a
// vector's worth. Each child reads bytes until it runs into a page that is not there.
// RUN: ulimit -c 0 && env LEVELS='-O0 -O2 -O3' %levels %cc
// RUN: ulimit -c 0 && env LEVELS=-O2 %levels %cc -fplugin-arg-lineprof-mode=counts
// RUN: ulimit -c 0 && env LEVELS=-O2 %levels %cc -flto=thin -fuse-ld=lld
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGES = 1 << 20, FAR = 1000000, NEAR = 1000 };
#define LOOP __attribute__((noinline)) static long

static volatile long huge = 1L << 40, sink;

LOOP vector_loop(const unsigned char *bytes, long n) {
    unsigned char sum = 0;
    for (long i = 0; i < n; i++) {
        unsigned char x = bytes[i]; // expect count>=934464 count<=1000128
        if (x > 3)
            x = 3; // expect count>=934464 count<=1000128
        else
            x ^= 1; // expect count<=128
        sum += x;
    }
    return sum;
}

LOOP scalar_loop(const unsigned char *bytes, long n) {
    unsigned long hash = 0;
    for (long i = 0; i < n; i++)
        hash = hash * 31 + bytes[i]; // expect count>=934464 count<=1000008
    return (long)hash;
}

LOOP loop_without_bound(const unsigned char *bytes, long n) {
    long i = 0;
    while (bytes[i] != (unsigned char)n) // expect count>=934464 count<=1000001
        i += 1;
    return i;
}

LOOP stopped_early(const unsigned char *bytes, long n) {
    unsigned long hash = 0;
    for (long i = 0; i < n; i++)
        hash = hash * 33 + bytes[i]; // expect count>=1 count<=1008
    return (long)hash;
}

static int crashes(long (*loop)(const unsigned char *, long), const unsigned char *bytes) {
    int status = 0;
    if (fork() == 0) {
        sink = loop(bytes, huge);
        _exit(0);
    }
    return wait(&status) > 0 && WIFSIGNALED(status);
}

int main(void) {
    unsigned char *pages = mmap(0, 2UL * PAGES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    unsigned char *end = pages + PAGES;
    memset(pages, 7, PAGES);
    mprotect(end, PAGES, PROT_NONE);
    return !(crashes(vector_loop, end - FAR) && crashes(scalar_loop, end - FAR) &&
             crashes(loop_without_bound, end - FAR) && crashes(stopped_early, end - NEAR));
}
