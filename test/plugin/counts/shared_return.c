// Counting the instructions of a `return` that several paths share must not keep a tail call from being a jump.
// RUN: ulimit -s 1024 && env LEVELS='-O1 -O2' %levels %cc -fplugin-arg-lineprof-mode=cost
// RUN: ulimit -s 1024 && env LEVELS='-O2' %levels %cc
static volatile long sink = 1000000;
long odd(long n);

__attribute__((noinline)) long even(long n) {
    return n == 0 ? sink : odd(n - 1); // expect instructions>=1000000
}

__attribute__((noinline)) long odd(long n) {
    return n == 0 ? 0 : even(n - 1); // expect instructions>=1000000
}

int main(void) {
    return even(sink) != sink;
}
