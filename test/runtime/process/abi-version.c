// Code from a plugin with another ABI is refused with one line, and nothing is written.
// RUN: %clang %s %runtime -Wl,-rpath,%build/lib -o app && ./app 2>&1 | FileCheck %s && test ! -e lineprof.out
// CHECK: lineprof: cannot record code from another version of the plugin {{.*}}; rebuild it, or set LINEPROF_RUNTIME
#include <lineprof/abi.h>

int main(void) {
    struct lineprof_image image = {.abi_version = LINEPROF_ABI_VERSION + 1};
    return __lineprof_register_image(&image) != NULL;
}
