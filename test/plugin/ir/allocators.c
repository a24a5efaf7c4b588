// An allocator that the program defines reports its blocks to the runtime.
// RUN: %cc -O0 %s %after_mark | %check --implicit-check-not='call void @__lineprof_own'
#include <stddef.h>

void *take(size_t size);
void give_back(void *block);

// CHECK-LABEL: define {{.*}}@calloc(
// CHECK:      [[BLOCK:%call]] = call ptr @take(
// CHECK:      [[SIZE:%[0-9]+]] = mul i64 %{{[0-9]+}}, %size
// CHECK-NEXT: call void @__lineprof_own_alloc(ptr [[BLOCK]], i64 [[SIZE]])
// CHECK-NEXT: ret ptr [[BLOCK]]
void *calloc(size_t count, size_t size) {
    return take(count * size);
}

// The block is reported first, since another thread may be given its address as soon as it is free.
// CHECK-LABEL: define {{.*}}@free(
// CHECK: call void @__lineprof_own_free(ptr %block)
// CHECK: call void @give_back(
void free(void *block) {
    give_back(block);
}

// A function with an allocator's name and another signature is left alone.
// CHECK-LABEL: define {{.*}}@valloc(
int valloc(int n) {
    return n;
}
