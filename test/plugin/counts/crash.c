// A crash deep in the stack leaves every caller's counts exact, with no shadow stack to help.
// RUN: ulimit -c 0 && env STATUS=139 %levels %cc -fplugin-arg-lineprof-mode=counts
static volatile int sink;
static int *volatile target = (int *)&sink;

__attribute__((noinline)) static int peek(void) {
    return *target;
}

__attribute__((noinline)) static void descend(int n) {  // expect count=1004
    if (n > 0)
        descend(n - 1);  // expect count=1002
    else
        sink = peek();  // expect count=2
    sink++;  // expect count=3
}

int main(void) {
    descend(2);
    target = 0;  // expect count=1
    descend(1000);
    return 0;  // expect count=0
}
