// The shadow stack names the line of each call. include/lineprof/abi.h explains its words.
// RUN: %cxx -O2 %s %after_lower | %check
extern "C" {
void work() noexcept;
void may_throw();
int elsewhere(int) noexcept;
volatile int sink;

// CHECK-LABEL: define {{.*}}@two_calls(
// One push saves the caller's word at its depth.
// CHECK:      [[SLAB:%[0-9]+]] = phi ptr
// CHECK:      [[STACK:%[0-9]+]] = load ptr, ptr [[SLAB]],
// CHECK-NEXT: [[OUTER:%[0-9]+]] = load volatile i64, ptr [[STACK]]
// CHECK-NEXT: [[DEPTH:%[0-9]+]] = and i64 [[OUTER]], 65535
// CHECK-NEXT: [[ENTRIES:%[0-9]+]] = getelementptr inbounds i8, ptr [[STACK]], i64 8
// CHECK-NEXT: [[ENTRY:%[0-9]+]] = getelementptr inbounds i64, ptr [[ENTRIES]], i64 [[DEPTH]]
// CHECK-NEXT: store volatile i64 [[OUTER]], ptr [[ENTRY]]
// CHECK-NEXT: icmp ult i64 [[DEPTH]], 2047
// Each call stores its own word. The second follows so closely that nothing is restored in between.
// CHECK:      store volatile i64 %{{[0-9]+}}, ptr [[STACK]],
// CHECK-NEXT: call void @work()
// CHECK-NOT:  store volatile i64 [[OUTER]]
// CHECK:      [[SECOND:%[0-9]+]] = add i64 %{{[0-9]+}}, 131072
// CHECK-NEXT: store volatile i64 [[SECOND]], ptr [[STACK]],
// CHECK-NEXT: call void @work()
// CHECK-NEXT: store volatile i64 [[OUTER]], ptr [[STACK]],
void two_calls() {
    work();
    work();
    sink = 1;
}

// CHECK-LABEL: define {{.*}}@leaf(
// CHECK-NOT: 65535
void leaf() {
    sink = 1;
}

// The push stays off the hot path.
// CHECK-LABEL: define {{.*}}@cold_call(
// CHECK-NOT: 65535
// CHECK:     {{^}}if.then:
// CHECK:     and i64 %{{[0-9]+}}, 65535
// CHECK:     call void @work()
void cold_call() {
    if (__builtin_expect(sink, 0))
        work();
    sink = 1;
}

// An exception skips the restore after the call, so the landing pad has one too.
// CHECK-LABEL: define {{.*}}@catches(
// CHECK:      and i64 [[OUTER:%[0-9]+]], 65535
// CHECK:      invoke void @may_throw()
// CHECK:      landingpad
// CHECK-NEXT: catch ptr null
// CHECK-NEXT: store volatile i64 [[OUTER]],
void catches() {
    try {
        may_throw();
    } catch (...) {
        sink = 1;
    }
}

// A tail call that might come back here is an ordinary call up to depth 64, and a jump from there on.
// CHECK-LABEL: define {{.*}}@tail_call(
// CHECK:      and i64 [[OUTER:%[0-9]+]], 65535
// CHECK:      [[SHALLOW:%[0-9]+]] = icmp ult i64 %{{[0-9]+}}, 64
// CHECK-NEXT: br i1 [[SHALLOW]], label %{{[0-9]+}}, label %[[DEEP:[0-9]+]]
// CHECK:      call i32 @elsewhere(
// CHECK-NEXT: store volatile i64 [[OUTER]],
// CHECK:      {{^}}[[DEEP]]:
// CHECK:      [[RESULT:%[0-9]+]] = tail call i32 @elsewhere(
// CHECK-NEXT: ret i32 [[RESULT]]
int tail_call(int n) {
    return elsewhere(n);
}
}
