// An instrumented function starts on a cache line, unless the program has a say in its size or place.
// RUN: %cc -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %cc -Os -S -emit-llvm %s -o - | FileCheck %s --check-prefix SMALL

// CHECK: define {{.*}}@usual() {{.*}}align 64
// SMALL: define {{.*}}@usual() {{[^l]*}}local_unnamed_addr #{{[0-9]+}} !dbg
void usual(void) {}

// CHECK: define {{.*}}@wider() {{.*}}align 256
__attribute__((aligned(256))) void wider(void) {}

// CHECK: define {{.*}}@placed() {{.*}}section "table" !dbg
__attribute__((section("table"))) void placed(void) {}
