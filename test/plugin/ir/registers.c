// An inner loop with a known bound and no calls counts in registers, and adds the result when it ends.
// RUN: %cc -O2 %s %after_place | %check
void work(int);
volatile int sink;

// CHECK-LABEL: define {{.*}}@bounded(
// CHECK:     {{^}}for.cond.cleanup.loopexit:
// CHECK:     [[MARK]] %
// CHECK:     {{^}}for.body:
// CHECK-NOT: @llvm.annotation
// CHECK:     br i1 {{.*}} !llvm.loop
void bounded(int n) {
    for (int i = 0; i < n; i++)
        sink = i;
}

// A kill would lose all the passes of a loop that may never end.
// CHECK-LABEL: define {{.*}}@unbounded(
// CHECK-NOT:  [[MARK]] %
// CHECK:      {{^}}while.body:
// CHECK-NEXT: [[MARK]] 1,
// CHECK-NOT:  [[MARK]] %
void unbounded(void) {
    while (sink)
        sink = 1;
}

// A call may never return, which would lose them too.
// CHECK-LABEL: define {{.*}}@with_call(
// CHECK-NOT:  [[MARK]] %
// CHECK:      {{^}}for.body:
// CHECK:      [[MARK]] 1,
// CHECK-NEXT: call void @work(
// CHECK-NOT:  [[MARK]] %
void with_call(int n) {
    for (int i = 0; i < n; i++)
        work(i);
}

// The optimizer works the sum out, and deletes a loop that has no other effect.
// CHECK-LABEL: define {{.*}}@deleted(
// CHECK-NOT: !llvm.loop
// CHECK:     [[MARK]] %
// CHECK-NOT: !llvm.loop
// CHECK:     {{^}}}
void deleted(int n) {
    for (int i = 0; i < n; i++)
        n = n + 0;
}
