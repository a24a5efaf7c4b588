// The child of a process with threads also maps its parent's file, privately. The watcher reads the child's own.
// RUN: %cc -O2 %s -o app && %profmerge run -- ./app && %expect %s
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void *park(void *unused) {
    pause();
    return unused;
}

int main(void) {
    for (int i = 0; i < 40; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, park, NULL);
    }
    if (fork() == 0) {
        usleep(400000); // expect wait_ns>=2e8
        return 0;
    }
    wait(NULL);
}
