// A counted line after a recursive call costs no stack, and counts only the calls that returned.
// RUN: env LEVELS="-O1 -O2" %levels %cc
// RUN: env LEVELS=-O2 %levels %cc -fplugin-arg-lineprof-mode=counts
#include <setjmp.h>

static volatile long depth = 20000000;
static jmp_buf escape;

static long sum(long n) {
    if (n == 0)
        return 0;  // expect count=1
    long rest = sum(n - 1);  // expect count=20000000
    return rest + n;  // expect count=20000000
}

static long dive(long n) {
    if (n == 0)
        longjmp(escape, 1);  // expect count=1
    long rest = dive(n - 1);  // expect count=1000
    return rest + 1;  // expect count=0
}

int odd(long n);

__attribute__((noinline)) int even(long n) {
    if (n == 0)
        return 1;
    int answer = odd(n - 1);
    return answer;  // expect count=10000000
}

__attribute__((noinline)) int odd(long n) {
    if (n == 0)
        return 0;
    int answer = even(n - 1);
    return answer;  // expect count=10000000
}

static long step(long n);
static long (*volatile next)(long) = step;

static long step(long n) {
    if (n == 0)
        return 0;
    return next(n - 1);  // expect count=20000000
}

static long must(long n) {
    if (n == 0)
        return step(depth);
    __attribute__((musttail)) return
        must(n - 1);  // expect count=20000000
}

int main(void) {
    if (!setjmp(escape))
        dive(depth / 20000);
    return sum(depth) == 0 || !even(depth) || must(depth);  // expect count=1
}
