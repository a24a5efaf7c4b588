// The optimizer may neither drop nor merge calls that are measured.
// RUN: %cc -O2 %s %after_mark | %check
// RUN: %cc -O2 %s %after_place | %check --check-prefix=OPTIMIZED
#include <stdlib.h>

__attribute__((const)) int ours(int);
void work(int);

// OPTIMIZED-LABEL: define {{.*}}@twice(
// OPTIMIZED-COUNT-2: call i32 @ours(
int twice(int n) {
    return ours(n) + ours(n);
}

// OPTIMIZED-LABEL: define {{.*}}@equal_calls(
// OPTIMIZED-COUNT-2: call void @work(
void equal_calls(int n) {
    if (n)
        work(1);
    else
        work(2);
}

// A library function holds no counters, so it is still known to touch no memory.
// CHECK:     declare i32 @ours({{.*}} [[OURS:#[0-9]+]]
// CHECK:     declare {{.*}} @div({{.*}} [[THEIRS:#[0-9]+]]
// CHECK-DAG: attributes [[OURS]] = {{.*}} memory(inaccessiblemem: readwrite)
// CHECK-DAG: attributes [[THEIRS]] = {{.*}} memory(none)
int library(int n) {
    return div(n, 3).rem;
}
