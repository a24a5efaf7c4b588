// The optimizer merges the jumps of an interpreter into code with no line. Its time is the function's, and is not given
// to a neighbour such as the first handler, or to the line with the function's name. Those run once a call.
// DEFINE: %{check} = ./app && profmerge merge | %python %S/Inputs/no_line.py && profmerge clean
// RUN: %cc -O2 %s -o app && %{check}
// RUN: %cc -O2 -g -flto=thin -fuse-ld=lld %s -o app && %{check}
#include <time.h>

#define NEXT goto *handlers[(op = *pc++) & 7] // NOLINT(bugprone-macro-parentheses)
#define HANDLER(n)                    \
    op##n : r[op >> 8] += r[n] + (n); \
    NEXT

__attribute__((noinline)) unsigned long run(const unsigned *code, long rounds, unsigned long *r) {
    static void *handlers[8] = {&&op0, &&op1, &&op2, &&op3, &&op4, &&op5, &&op6, &&again};
    const unsigned *pc = code;
    unsigned op = 0;
    NEXT;
    HANDLER(0);
    HANDLER(1);
    HANDLER(2);
    HANDLER(3);
    HANDLER(4);
    HANDLER(5);
    HANDLER(6);
again:
    if (--rounds == 0)
        return r[1];
    pc = code + 1;
    NEXT;
}

int main(void) {
    const unsigned code[] = {0, 2 | 1 << 8, 3 | 2 << 8, 4 | 3 << 8, 5 | 4 << 8, 6 | 5 << 8, 7};
    unsigned long registers[8] = {1};
    while (clock() < CLOCKS_PER_SEC / 2)
        run(code, 5000000, registers);
    return 0;
}
