// A chain of tail calls runs in constant stack although counted lines follow the calls, and those lines count exactly.
// The plain build shows that each of these chains is one of jumps. ../tail_chains_heavy.test tries other flags.
// RUN: ulimit -s 256
// RUN: %clang -O2 -DOTHER_UNIT -c %s -o plain.o && %clang -O2 %s plain.o -o plain && ./plain
// RUN: %cc -O2 -DOTHER_UNIT -shared -fPIC %s -o libother.so
// RUN: env LEVELS=-O2 %levels %cc libother.so -Wl,-rpath,.
// RUN: profmerge summary 2>&1 | not grep 'tail call'
// RUN: env LEVELS=-Os %levels %cc libother.so -Wl,-rpath,. -fplugin-arg-lineprof-mode=counts
// RUN: env LINEPROF=0 ./program
#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>

enum { CALLS = 100000 };
long ping(long n);
long pong(long n);

#ifdef OTHER_UNIT
long pong(long n) {
    long result = ping(n - 1);
    return result;  // expect count=50000
}
#else
static volatile long sink;
static jmp_buf escape;

#define POINTER(type, name, ...) \
    static type name(__VA_ARGS__); \
    static type (*volatile to_##name)(__VA_ARGS__) = name

long ping(long n) {
    if (n == 0)
        return sink;  // expect count=1
    long result = pong(n - 1);
    return result;  // expect count=50000
}

POINTER(void, jumps, long);
static void jumps(long n) {
    switch (n % 3) {
    case 0:
        if (n == 0)
            break;
        to_jumps(n - 1);
        break;  // expect count=33333
    case 1:
        to_jumps(n - 1);
        goto out;  // expect count=33334
    default:
        to_jumps(n - 1);
        return;  // expect count=33333
    }
    goto out;  // expect count=33334
out:
    return;  // expect count=66668
}

POINTER(int, checked, long);
static int checked(long n) {
    if (n == 0)
        return (int)sink;
    int error = to_checked(n - 1);
    if (error)  // expect count=200000
        return error;  // expect count=100000
    return 0;  // expect count=100000
}

POINTER(bool, parse, long);
static bool parse(long n) {
    if (n == 0)
        return sink;
    if (!to_parse(n - 1))
        goto fail;  // expect count=100000
    goto done;  // expect count=100000
fail:
    return false;  // expect count=100000
done:
    return true;  // expect count=100000
}

// One call becomes a loop, and the other a jump.
POINTER(long, mixed, long);
static long mixed(long n) {
    if (n == 0)
        return sink;
    if (n % 4) {
        long result = mixed(n - 1);
        return result;  // expect count=75000
    }
    long result = to_mixed(n - 1);
    return result;  // expect count=25000
}

POINTER(long, wide, long, long, long, long, long, long, long);
static long wide(long n, long b, long c, long d, long e, long f, long on_stack) {
    if (n == 0)
        return sink + on_stack;
    long result = to_wide(n - 1, b, c, d, e, f, on_stack);
    return result;  // expect count=100000
}

#define TRACE() \
    do {        \
    } while (0)
bool verbose;

POINTER(void, traced, long);
static void traced(long n) {
    if (n == 0) {
        verbose = sink;
        return;
    }
    to_traced(n - 1);
    if (verbose)  // expect count=200000
        TRACE();  // expect count=100000
}

// Long chains within a long chain, through the same call.
POINTER(long, nested, long, bool);
static long nested(long n, bool is_outer) {
    if (n == 0)
        return sink;
    if (is_outer && n % 1000 == 0)
        to_nested(200, false);
    long result = to_nested(n - 1, is_outer);
    return result;  // expect count=120000
}

// Only one of these three chains returns.
POINTER(long, ends, long, int);
static long ends(long n, int how) {
    if (n == 0 && how == 0)
        longjmp(escape, 1);
    if (n == 0 && how == 1)
        exit(0);
    if (n == 0)
        return sink;
    long result = to_ends(n - 1, how);  // expect count=300000
    return result;  // expect count=100000
}

int main(void) {
    sink = ping(CALLS);
    to_jumps(CALLS);
    for (sink = 0; sink < 2; sink++) {
        to_checked(CALLS);
        to_parse(CALLS);
        to_traced(CALLS);
    }
    to_mixed(CALLS);
    to_wide(CALLS, 0, 0, 0, 0, 0, 0);
    to_nested(CALLS, true);
    if (!setjmp(escape))
        to_ends(CALLS, 0);
    to_ends(CALLS, 2);
    to_ends(CALLS, 1);
    return 1;
}
#endif
