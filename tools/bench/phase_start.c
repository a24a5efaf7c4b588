/* Runs scripts in Duktape, each in a new phase, and prints the CPU time in nanoseconds that each phase took to start.
 * The argument is the number of threads that have run the interpreter and are still alive. */
#include <duktape.c> // NOLINT(bugprone-suspicious-include)

#include <lineprof/lineprof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { PHASES = 200 };

static pthread_barrier_t ready;

static void interpret(void) {
    duk_context *context = duk_create_heap_default();
    duk_eval_string(context, "var rows = [];"
                             "for (var i = 0; i < 300; i++) rows.push({id: i, name: 'row' + (i * 7919 % 10007)});"
                             "rows.sort(function (a, b) { return a.name < b.name ? -1 : 1; });"
                             "try { null.x; } catch (e) { JSON.parse(JSON.stringify(rows)); }");
    duk_destroy_heap(context);
}

static void *stay(void *unused) {
    interpret();
    pthread_barrier_wait(&ready);
    pause();
    return unused;
}

static long cpu_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (now.tv_sec * 1000000000L) + now.tv_nsec;
}

int main(int argc, char **argv) {
    unsigned threads = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 1;
    pthread_barrier_init(&ready, NULL, threads);
    for (pthread_t thread; threads > 1; threads--)
        if (pthread_create(&thread, NULL, stay, NULL) != 0)
            return 1;
    pthread_barrier_wait(&ready);
    for (int i = 0; i < PHASES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "script %d", i);
        interpret();
        long before = cpu_ns();
        lineprof_phase(name);
        printf("%ld\n", cpu_ns() - before);
    }
}
