// The entries of a local function are the sum of its calls. A crash on the way to a call adds no entry, and the
// function's arguments survive the slab that is handed to it beside them.
// RUN: ulimit -c 0 && env STATUS=139 %levels %cc
// RUN: ulimit -c 0 && env STATUS=139 %levels %cc -fPIC -fplugin-arg-lineprof-mode=counts
#define LOCAL __attribute__((noinline)) static

static volatile long sink = 1;
static long *volatile target = (long *)&sink;

LOCAL long fibonacci(long n) { // expect count=177
    if (n < 2)
        return n; // expect count=89
    return fibonacci(n - 1) + fibonacci(n - 2); // expect count=88
}

LOCAL long five(long a, long b, long c, long d, double x, long e) { // expect count=1
    return a + 2 * b + 3 * c + 4 * d + 5 * (long)x + 6 * e;
}

LOCAL long seven(long a, long b, long c, long d, long e, long f, long g) { // expect count=1
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g;
}

LOCAL void also_called_by_address(void) { // expect count=2
    sink = 1;
}

LOCAL void keep(long value) { // expect count=3
    if (value == 1)
        sink = value; // expect count=3
    else
        *target = 0; // expect count=0
}

LOCAL void keep_target(void) {
    keep(*target); // NOLINT(clang-analyzer-core.NullDereference): the crash
}

int main(void) {
    void (*volatile pointer)(void) = also_called_by_address;
    pointer();
    also_called_by_address();
    if (fibonacci(9 + sink) != 55 || five(sink, sink, sink, sink, (double)sink, sink) != 21 ||
        seven(sink, sink, sink, sink, sink, sink, sink) != 28)
        return 1;
    keep(sink);
    keep_target();
    keep_target();
    target = 0;
    keep_target();
}
