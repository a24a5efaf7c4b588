/* Reads what the kernel says about the process's memory. */
#ifndef MAPPINGS_H
#define MAPPINGS_H
#pragma GCC system_header

#include "testing.h"
#include <string.h>

/* A field of /proc/self/status, such as "VmLck:". */
static inline long status_kib(const char *name) {
    FILE *status = fopen("/proc/self/status", "r");
    REQUIRE(status);
    long kib = -1;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, name, strlen(name)) == 0)
            kib = atol(line + strlen(name));
    fclose(status);
    REQUIRE(kib >= 0);
    return kib;
}

static inline long count_mappings(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    REQUIRE(maps);
    long lines = 0;
    for (int c; (c = getc(maps)) != EOF;)
        lines += c == '\n';
    fclose(maps);
    return lines;
}

typedef struct {
    int is_locked, is_locked_on_fault;
    long size_kib, resident_kib;
} Mapping;

static inline Mapping mapping_at(const void *address) {
    FILE *smaps = fopen("/proc/self/smaps", "r");
    REQUIRE(smaps);
    Mapping mapping = {0};
    int is_inside = 0;
    for (char line[512]; fgets(line, sizeof line, smaps);) {
        unsigned long start, end;
        if (sscanf(line, "%lx-%lx ", &start, &end) == 2)
            is_inside = start <= (unsigned long)address && (unsigned long)address < end;
        if (!is_inside)
            continue;
        sscanf(line, "Size: %ld", &mapping.size_kib);
        sscanf(line, "Rss: %ld", &mapping.resident_kib);
        if (strncmp(line, "VmFlags:", 8) == 0) {
            mapping.is_locked = strstr(line, " lo ") != NULL;
            mapping.is_locked_on_fault = strstr(line, " lf ") != NULL;
        }
    }
    fclose(smaps);
    REQUIRE(mapping.size_kib > 0);
    return mapping;
}

#define SMALL_STACK_KIB 32

/* Starts a thread that is never joined. Its stack has no guard page. */
static inline void start_small_thread(void *(*routine)(void *), void *argument) {
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, SMALL_STACK_KIB << 10);
    pthread_attr_setguardsize(&small, 0);
    REQUIRE(pthread_create(&thread, &small, routine, argument) == 0);
}

#endif
