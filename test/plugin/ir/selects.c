// The arms of a small `if` are counted by its condition, so that the branch can still become a select.
// RUN: %cc -O2 %s %after_mark | %check
// RUN: %cc -O2 %s %after_place | %check --check-prefix=OPTIMIZED
void work(void);

// CHECK-LABEL: define {{.*}}@small(
// CHECK:     call i1 @llvm.annotation.i1.p0(i1 %cmp,
// CHECK:     br i1 %cmp, label %if.then, label %if.else
// CHECK-NOT: @llvm.annotation
// CHECK:     if.end:
// OPTIMIZED-LABEL: define {{.*}}@small(
// OPTIMIZED-NOT: br i1
// OPTIMIZED:     select i1
// OPTIMIZED-NOT: br i1
// OPTIMIZED:     ret i32
int small(int a, int b) {
    if (a < b)
        a = a * 3;
    else
        a = b - 7;
    return a;
}

// An arm with a call stays a branch anyway, and keeps its marker.
// CHECK-LABEL: define {{.*}}@with_call(
// CHECK-NOT:  @llvm.annotation.i1
// CHECK:      if.then:
// CHECK-NEXT: [[MARK]] 1,
// CHECK-NEXT: call void @work()
void with_call(int a) {
    if (a)
        work();
}

// So does an arm that writes memory other than a local variable.
// CHECK-LABEL: define {{.*}}@with_store(
// CHECK-NOT:  @llvm.annotation.i1
// CHECK:      if.then:
// CHECK-NEXT: [[MARK]] 1,
void with_store(int a, int *out) {
    if (a)
        *out = 1;
}
