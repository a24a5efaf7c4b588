// Library time is on the project line that caused it, under the library function's name.
// RUN: %cxx -O2 %s -o app && ./app && %expect %s
// RUN: profmerge merge | %python %S/Inputs/paths.py | FileCheck %s
#include "Inputs/spin.h"

#include <algorithm>
#include <cstring>
#include <numeric>

static char buffer[1 << 20];
static char *volatile text = buffer;

int main() {
    std::memset(buffer, 'a', sizeof buffer - 1);
    FOR_A_WHILE {
        // CHECK-DAG: [main:[[@LINE+1]] > {{.*}}strlen
        sink = std::strlen(text); // expect library_ns>=4e7 own_ns<=2e7
    }
    FOR_A_WHILE {
        // CHECK-DAG: [main:[[@LINE+1]] > accumulate (stl_numeric.h)]
        sink = std::accumulate(text, text + sizeof buffer, 0); // expect library_ns>=4e7 own_ns<=2e7
    }
    FOR_A_WHILE {
        // CHECK-DAG: [main:[[@LINE+2]] > main::{{.*}}operator()(char) const:[[@LINE+2]]]
        // clang-format off
        std::for_each(text, text + 1, [](char) { SPIN(); }); // expect own_ns>=4e7 library_ns<=2e7
        // clang-format on
    }
}
