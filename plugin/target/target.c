/* The build defines PROCESSORS as one PROCESSOR(NAME) for each processor. */
#include "target/target.h"

#include <string.h>

const char unsupported_target_message[] =
    "only " PROCESSOR_TITLES " Linux is supported; build for other targets without -fplugin";

#define PROCESSOR(name) extern const Target name##_target;
PROCESSORS
#undef PROCESSOR

const Target *target_named(const char *processor) {
#define PROCESSOR(name)                \
    if (strcmp(processor, #name) == 0) \
        return &name##_target;
    PROCESSORS
    return NULL;
}
