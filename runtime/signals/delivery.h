/* The one handler that the kernel knows. It takes a sample, or runs the program's handler as the kernel would have. */
#ifndef LINEPROF_RUNTIME_DELIVERY_H
#define LINEPROF_RUNTIME_DELIVERY_H

#include "base/system.h"

HIDDEN void delivery_entry(int signal, siginfo_t *info, void *context);

/* The entry's two steps; see ARCH_SIGNAL_ENTRY. */
__attribute__((used)) HIDDEN ptrdiff_t delivery_place(int signal, siginfo_t *info, ucontext_t *interrupted,
                                                      char *frame);
__attribute__((used)) HIDDEN void delivery_run(int signal, siginfo_t *info, ucontext_t *interrupted);

#endif
