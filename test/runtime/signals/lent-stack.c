// The handlers that do run on the runtime's own signal stack: one that overruns it hits a guard page, and Go's runtime,
// which asks the kernel for the stack, finds itself on it. A note in this program makes it pass for Go.
// RUN: %cc -O2 -D_GNU_SOURCE %s -o app && ./app
#include "../Inputs/signals.h"

__asm__(".pushsection .note.go.buildid, \"a\", %note\n"
        ".balign 4\n"
        ".long 4, 4, 4\n"
        ".asciz \"Go\\0\", \"abc\"\n"
        ".popsection");

static volatile size_t offset = -1;

static void find_own_place(int signal, siginfo_t *info, void *context) {
    REQUIRE(signal && context);
    offset = (size_t)((char *)info - (char *)kernel_signal_stack());
}

int main(void) {
    handle(SIGUSR1, find_own_place, SA_ONSTACK, every_signal());
    raise(SIGUSR1);
    REQUIRE(offset < 65536);

    int ends[2];
    const char *bottom = kernel_signal_stack();
    REQUIRE(pipe(ends) == 0 && write(ends[1], bottom, 1) == 1);
    REQUIRE(write(ends[1], bottom - 1, 1) == -1 && errno == EFAULT);
}
