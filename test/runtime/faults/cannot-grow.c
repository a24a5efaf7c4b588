// When the file cannot grow, the program runs on, one line says why, and the profile says that it is short.
// RUN: %cc -O2 %s %inputs/busy.c -o app
// DEFINE: %{check} = FileCheck %s --match-full-lines --implicit-check-not={{.}}
// DEFINE: %{reads} = %processes | FileCheck %s --check-prefix=SHORT && rm -r lineprof.out
// RUN: FAULT=size ./app 2>&1 | %{check} -DWHY='File too large' && %{reads}
// RUN: FAULT=descriptors ./app 2>&1 | %{check} -DWHY='Too many open files' && %{reads}
// RUN: FAULT=deleted ./app 2>&1 | %{check} -DWHY='No such file or directory'
// CHECK: lineprof: cannot extend the profile in {{.*}}: [[WHY]]; some figures will be too low
// CHECK: unharmed
// SHORT: warning: {{.*}}the profile's file could not grow

// The child made the folder anew, with all that its own file needs.
// RUN: %processes | FileCheck %s --check-prefix=CHILD
// CHILD: ending=exit status=0

// A descriptor 2 that is no longer stderr is not written to.
// RUN: FAULT=reused ./app 2>&1 | FileCheck %s --check-prefix=QUIET --implicit-check-not=lineprof && count 0 < data
// QUIET: unharmed
#include "../Inputs/testing.h"
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>

static int is_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

void prepare(void) {
    if (is_fault("reused"))
        REQUIRE(close(STDERR_FILENO) == 0 && creat("data", 0600) == STDERR_FILENO);
    if (is_fault("size") || is_fault("reused"))
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, 4096});
    if (is_fault("descriptors"))
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3});
    if (is_fault("deleted"))
        REQUIRE(system("rm -r lineprof.out") == 0);
}
