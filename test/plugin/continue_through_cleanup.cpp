// A `continue` that runs a destructor on its way back is no second loop.
// RUN: for level in -O0 -O2; do rm -rf lineprof.out && %cxx $level %s -o main && ./main && \
// RUN:   profmerge top --by loop --sort passes --exact | FileCheck %s --implicit-check-not while || exit; done
static volatile int sink;

struct Guard {
    ~Guard() {
        sink = 1;
    }
};

int main() {
    int left = 10;
    // CHECK: {{^ *}}10 {{.*}}.cpp:[[@LINE+1]]-[[@LINE+8]] while (left > 0) {
    while (left > 0) {
        Guard guard;
        left--;
        if (left % 2)
            continue;
        if (sink == 7)
            return 1;
    }
}
