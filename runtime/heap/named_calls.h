/* Makes a call to a function of <lineprof/allocators.h>, and records what it did to the heap. */
#ifndef LINEPROF_RUNTIME_NAMED_CALLS_H
#define LINEPROF_RUNTIME_NAMED_CALLS_H

#include "base/system.h"

#include <lineprof/allocators.h>

/* Each such function takes at most six integers or pointers, so every call passes on six (see arch.h). */
#define NAMED_ARGUMENTS 6
typedef uintptr_t (*NamedFunction)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

typedef struct {
    NamedFunction function;
    const struct lineprof_stem *stem;
    enum lineprof_prefix prefix;
    uintptr_t arguments[NAMED_ARGUMENTS];
} NamedCall;

/* Returns what the function returned. */
uintptr_t named_call_record(const NamedCall *call);

#endif
