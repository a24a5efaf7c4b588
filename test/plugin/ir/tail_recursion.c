// A marker between a recursive call and its return must not make the recursion use more stack.
// RUN: %cc -O2 %s %after_place | %check
void work(void);
volatile int sink;

// The call becomes a loop, and the real return adds what the skipped returns would have.
// CHECK-LABEL: define {{.*}}@itself(
// CHECK-NOT: call {{.*}}@itself(
// CHECK:     [[MARK]] %
// CHECK-NOT: call {{.*}}@itself(
// CHECK:     {{^}}}
int itself(int n) {
    if (sink == n)
        return sink;
    int result = itself(n - 1);
    return result;
}

// Between two functions the markers move before the call.
int pong(int n);

// CHECK-LABEL: define {{.*}}@ping(
// CHECK:      call i32 @pong(
// CHECK-NEXT: ret i32
__attribute__((noinline)) int ping(int n) {
    if (sink == n)
        return sink;
    int result = pong(n - 1);
    return result;
}

__attribute__((noinline)) int pong(int n) {
    return ping(n - 2);
}

// They stay after it if the recursion calls other code, which might exit.
int open_pong(int n);

// CHECK-LABEL: define {{.*}}@open_ping(
// CHECK:      call i32 @open_pong(
// CHECK-NEXT: [[MARK]] 1,
__attribute__((noinline)) int open_ping(int n) {
    if (sink == n)
        return sink;
    int result = open_pong(n - 1);
    return result;
}

__attribute__((noinline)) int open_pong(int n) {
    work();
    return open_ping(n - 2);
}
