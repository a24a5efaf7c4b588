/* How the stub and the runtime add a variable to the environment.
 *
 * The array that the kernel gives a process has no room for another entry, so `environ` must move to a copy. A program
 * that has not changed its environment may rely on two things about the first array, and the copy keeps both:
 *
 *   - The auxiliary vector follows the null pointer that ends it.
 *   - Its last entry is the last string on the stack. Code that sets the title of a process looks there to learn how
 *     much room it has. */
#ifndef LINEPROF_ENVIRONMENT_H
#define LINEPROF_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LINEPROF_VECTOR_WORDS 128 /* more than twice what Linux puts in the auxiliary vector */

/* Linux maps nothing else this close below the stack. */
#define LINEPROF_STACK_GAP_BYTES ((uintptr_t)1 << 20)

/* The size of a copy of `entries`, which may be null, with one more entry and the auxiliary vector. */
static inline size_t lineprof_environment_bytes(char *const *entries) {
    size_t count = 0;
    while (entries && entries[count])
        count++;
    return (count + 2 + LINEPROF_VECTOR_WORDS) * sizeof *entries;
}

static inline bool lineprof_same_variable(const char *entry, const char *other) {
    for (; *entry && *entry == *other; entry++, other++)
        if (*entry == '=')
            return true;
    return false;
}

/* Copies `entries` to zeroed memory of the above size. `added` is a NAME=VALUE that replaces any entry of that name.
 *
 * `vector_end` is an address above the auxiliary vector. For the kernel's array, pass getauxval(AT_RANDOM). If the
 * array does not end shortly below that address, it is one that the program made, and no vector is copied. */
static inline void lineprof_copy_environment(char **copy, char *const *entries, char *added, uintptr_t vector_end) {
    size_t kept = 0;
    for (; entries && *entries; entries++)
        if (!lineprof_same_variable(*entries, added))
            copy[kept++] = *entries;
    copy[kept] = added;
    if (kept > 0) {
        copy[kept] = copy[kept - 1];
        copy[kept - 1] = added;
    }
    if (!entries || vector_end - (uintptr_t)entries > LINEPROF_STACK_GAP_BYTES)
        return;
    for (size_t i = 1; i <= LINEPROF_VECTOR_WORDS && (uintptr_t)(entries + i + 1) <= vector_end; i++)
        copy[kept + 1 + i] = entries[i];
}

#endif
