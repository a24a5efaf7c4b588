// The profile of a plain build is applied to a build with the plugin, whose counts stay exact.
// RUN: %clang -O2 -fprofile-generate %s -o plain && env LLVM_PROFILE_FILE=plain.profraw ./plain
// RUN: llvm-profdata merge plain.profraw -o plain.profdata
// RUN: %cc -O2 -Werror -fprofile-use=plain.profdata -fverify-intermediate-code %s -o main && ./main && %expect %s
// RUN: %cc -O2 -Werror -fprofile-use=plain.profdata -fplugin-arg-lineprof-source=omit -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s

// So is that of a training build with the plugin.
// RUN: %cc -O2 -fprofile-generate %s -o counted && env LLVM_PROFILE_FILE=counted.profraw ./counted
// RUN: llvm-profdata merge counted.profraw -o counted.profdata
// RUN: %cc -O2 -Werror -fprofile-use=counted.profdata -fplugin-arg-lineprof-source=omit -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s

// A function that has changed since the training gets the usual warning, once.
// RUN: %cc -O2 -DCHANGED -fprofile-use=plain.profdata -c %s 2>&1 | FileCheck %s --check-prefix=STALE
// STALE: warning: {{.*}}hash mismatch) main
// STALE-NOT: warning:
static volatile int sink;

static void tick(void) {
    sink++;
}

static void (*volatile callback)(void) = tick;

// CHECK-LABEL: define {{.*}}@score(
// CHECK-SAME: !prof [[ENTRIES:![0-9]+]]
// CHECK: icmp eq ptr {{.*}}, @tick
// CHECK-DAG: [[ENTRIES]] = !{!"function_entry_count", i64 1000}
// CHECK-DAG: !{!"branch_weights", i32 {{10000, i32 90000|90000, i32 10000}}}
// CHECK-DAG: !"ProfileSummary"
__attribute__((noinline)) double score(const double *values, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        if (values[i] > 49)
            sum += values[i]; // expect count=50000
        else
            sum += 1; // expect count=50000
        if (__builtin_expect(i % 10 != 0, 0))
            callback(); // expect count=90000
    }
    return sum;
}

int main(void) {
    double values[100], sum = 0;
    for (int i = 0; i < 100; i++)
        values[i] = i;
    for (int round = 0; round < 1000; round++)
        sum += score(values, 100);
#ifdef CHANGED
    while (sink < 0)
        tick();
#endif
    return sum != 3775000;
}
