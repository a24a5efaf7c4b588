// Which code gets a marker. At -O0 markers stay where they were first put.
// RUN: %cc -O0 %s %after_mark | %check --implicit-check-not='{{call .*annotation}}'
void work(int);
int sink;

// Lines that always run together share a marker.
// CHECK-LABEL: define {{.*}}@straight(
// CHECK:      [[MARK]] 1, ptr null, ptr null, i32 1)
// CHECK-NEXT: store i32 1, ptr @sink
// CHECK-NEXT: store i32 2, ptr @sink
void straight(void) {
    sink = 1;
    sink = 2;
}

// A call may not return, so the line after it has its own marker. The closing brace has none.
// CHECK-LABEL: define {{.*}}@calls(
// CHECK:      [[MARK]] 1, ptr null, ptr null, i32 2)
// CHECK-NEXT: call void @work(i32 noundef 1)
// CHECK-NEXT: [[MARK]] 1, ptr null, ptr null, i32 3)
// CHECK-NEXT: call void @work(i32 noundef 2)
// CHECK-NEXT: ret void
void calls(void) {
    work(1);
    work(2);
}

// The right side of && never runs more often than the left, so it cannot decide the line's count.
// CHECK-LABEL: define {{.*}}@one_line(
// CHECK: [[MARK]] 1,
// CHECK: land.rhs:
int one_line(int a, int b) {
    return a && b;
}

// The test of a loop can exceed the rest of its line, so it has a marker. The step cannot, and has none.
// CHECK-LABEL: define {{.*}}@loop(
// CHECK:      [[MARK]] 1,
// CHECK:      for.cond:
// CHECK-NEXT: [[MARK]] 1,
// CHECK:      for.body:
// CHECK-NEXT: [[MARK]] 1,
// CHECK:      for.inc:
void loop(int n) {
    for (int i = 0; i < n; i++)
        sink += i;
}

// CHECK-LABEL: define {{.*}}@skipped(
__attribute__((lineprof_skip)) void skipped(void) {
    work(3);
}
