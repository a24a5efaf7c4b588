/* The process's environment variables. In a set-user-ID program the runtime neither reads nor sets any. */
#ifndef LINEPROF_RUNTIME_ENVIRONMENT_H
#define LINEPROF_RUNTIME_ENVIRONMENT_H

#include "base/system.h"

/* Whether the process has privileges that whoever started it lacks. */
bool environment_is_untrusted(void);

/* Null if the variable is unset or empty. */
const char *environment_get(const char *name);

bool environment_is_off(const char *name);

/* Sets a variable for the process's descendants. Hold the tables' lock. */
void environment_set(const char *name, const char *value);

/* Gives the variables that were set to another copy of libc, unless its environment has since become its own. */
void environment_share(char ***other_environ);

#endif
