// Which threads have a perf event: not one that switches context very often, only a bounded number of a crowd, and
// none when the user asks for ticks.
// REQUIRES: perf-events
// RUN: %cc -O2 -D_GNU_SOURCE %s -o app && ./app && env LINEPROF_TIME=ticks ./app none
#include "../Inputs/testing.h"
#include <string.h>
#include <sys/prctl.h>

enum { CROWD = 600 };
static pthread_barrier_t barrier;

static int events(void) {
    char line[512];
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    REQUIRE(maps);
    while (fgets(line, sizeof line, maps))
        count += strstr(line, "[perf_event]") != NULL;
    fclose(maps);
    return count;
}

static void *stand_by(void *unused) {
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

static void start_a_crowd(void) {
    static pthread_t threads[CROWD];
    int before = events();
    pthread_barrier_init(&barrier, NULL, CROWD + 1);
    for (int i = 0; i < CROWD; i++)
        REQUIRE(pthread_create(&threads[i], NULL, stand_by, NULL) == 0);
    pthread_barrier_wait(&barrier);
    REQUIRE(events() >= 60 && events() <= 257);
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < CROWD; i++)
        pthread_join(threads[i], NULL);
    REQUIRE(events() == before);
}

static void *switch_often_and_then_work(void *unused) {
    REQUIRE(events() == 2);
    prctl(PR_SET_TIMERSLACK, 1);
    for (long end = cpu_ms() + 10000; events() == 2; REQUIRE(cpu_ms() < end))
        for (int i = 0; i < 100; i++)
            usleep(10);
    for (long end = cpu_ms() + 10000; events() == 1; REQUIRE(cpu_ms() < end))
        burn_ms(10);
    return unused;
}

int main(int argc, char **argv) {
    if (argc > 1 && argv[1])
        return events();
    REQUIRE(events() == 1);
    run_in_thread(switch_often_and_then_work, NULL);
    start_a_crowd();
}
