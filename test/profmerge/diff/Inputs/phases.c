// Each argument is NAME:UNITS:COST, which does COST steps and one allocation in each of UNITS passes.
// The name "-" is no phase. A name that starts with "_" reports no units, one that starts with "+" allocates only once,
// and one that starts with "@" runs on a thread of that name.
#define _GNU_SOURCE
#include <lineprof/lineprof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char name[64];
static long units, cost;
static void *volatile block;

static void step(void) {}

static void *work(void *unused) {
    if (name[0] == '@')
        pthread_setname_np(pthread_self(), name + 1);
    for (long i = 0; i < units; i++) {
        for (long k = 0; k < cost; k++)
            step();
        if (name[0] != '+' || i == 0)
            free(block = malloc((size_t)cost * 100));
    }
    return unused;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        snprintf(name, sizeof name, "%s", strtok(argv[i], ":"));
        units = strtol(strtok(NULL, ":"), NULL, 10);
        cost = strtol(strtok(NULL, ":"), NULL, 10);
        lineprof_phase(strcmp(name, "-") == 0 ? NULL : name);
        pthread_t thread;
        if (name[0] != '@')
            work(NULL);
        else if (pthread_create(&thread, NULL, work, NULL) == 0)
            pthread_join(thread, NULL);
        lineprof_work(name[0] == '_' ? 0 : (uint64_t)units);
        lineprof_phase(NULL);
    }
}
