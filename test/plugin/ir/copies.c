// A copy gets a marker whose amount is its size. At -O0 the markers stay as they were added.
// RUN: %cc -O0 %s %after_place | %check
// RUN: %cc -O0 -fplugin-arg-lineprof-mode=counts %s %after_place | %check --check-prefix=COUNTS
// COUNTS:     define {{.*}}@any_size(
// COUNTS-NOT: [[MARK]] {{%|64}}
#include <string.h>

// CHECK-LABEL: define {{.*}}@any_size(
// CHECK:      [[MARK]] [[SIZE:%[0-9]+]],
// CHECK-NEXT: call void @llvm.memcpy{{.*}} i64 [[SIZE]],
void any_size(char *to, const char *from, size_t size) {
    memcpy(to, from, size);
}

// CHECK-LABEL: define {{.*}}@constant_sizes(
// CHECK-NOT:  [[MARK]] 63,
// CHECK:      [[MARK]] 64,
// CHECK-NEXT: call void @llvm.memmove{{.*}} i64 64,
void constant_sizes(char *to, const char *from) {
    memmove(to, from, 63);
    memmove(to, from, 64);
}

// CHECK-LABEL: define {{.*}}@string(
// CHECK:      [[LENGTH:%[0-9]+]] = call i64 @strlen(ptr [[FROM:%[0-9]+]])
// CHECK-NEXT: [[WITH_END:%[0-9]+]] = add i64 [[LENGTH]], 1
// CHECK-NEXT: [[MARK]] [[WITH_END]],
// CHECK-NEXT: call ptr @strcpy({{.*}} [[FROM]])
void string(char *to, const char *from) {
    strcpy(to, from);
}
