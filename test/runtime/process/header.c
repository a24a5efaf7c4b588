// <lineprof/lineprof.h> is nothing without the plugin, and draws no warning in C or C++.
// DEFINE: %{strict} = -c -O1 -Wall -Wextra -Wpedantic -Werror %s
// RUN: %clang -std=c99 -Weverything %{strict} -o c.o && %clangxx -x c++ -std=c++11 %{strict} -o cxx.o
// RUN: gcc -std=c99 %{strict} -o gcc.o && g++ -x c++ -std=c++11 %{strict} -o gxx.o
// RUN: llvm-nm c.o cxx.o gcc.o gxx.o | FileCheck %s --implicit-check-not=lineprof --implicit-check-not=evaluated
// CHECK-COUNT-4: T {{.*}}use_all

// RUN: %cc -std=c99 -Weverything %{strict} -o c.o && %cxx -x c++ -std=c++11 %{strict} -o cxx.o
// RUN: llvm-nm c.o cxx.o | FileCheck %s --check-prefix=PLUGIN
// PLUGIN-COUNT-2: U {{.*}}evaluated
#include <lineprof/lineprof.h>

size_t evaluated(void);
LINEPROF_SKIP void use_all(const char *only_reported, int pausing);

void use_all(const char *only_reported, int pausing) {
    if (pausing)
        lineprof_pause();
    else
        lineprof_resume();
    lineprof_pool_alloc(only_reported, evaluated());
    lineprof_pool_free(only_reported);
}
