/* A run with a little of all that a folder can hold. */
#include <lineprof/lineprof.h>

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char *volatile kept;

static void *grow(void *unused) {
    free(kept = malloc(1));
    kept = NULL;
    for (size_t size = 1 << 12; size <= 1 << 20; size *= 4) {
        kept = realloc(kept, size);
        memset(kept, 'a', size - 1);
        kept[size - 1] = '\0';
    }
    return unused;
}

int main(void) {
    lineprof_pause();
    lineprof_resume();
    pthread_t thread;
    pthread_create(&thread, NULL, grow, NULL);
    pthread_join(thread, NULL);
    lineprof_phase("late");
    lineprof_work(3);
    if (fork() == 0)
        return raise(SIGKILL);
    wait(NULL);
    for (struct timespec used = {0}; used.tv_nsec < 40000000; clock_gettime(-4, &used))
        free(strdup(kept));
    return usleep(30000);
}
