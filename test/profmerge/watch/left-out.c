// Time during which the program had paused its recording, or was stopped, is no line's wait.
// RUN: %cc -O2 -I %include %s -o app && %profmerge run -- ./app && %expect %s
#include <lineprof/lineprof.h>
#include <signal.h>
#include <unistd.h>

int main(void) {
    lineprof_pause();
    usleep(400000); // expect wait_ns=0
    lineprof_resume();
    usleep(400000); // expect wait_ns>=2e8 wait_ns<=6e8

    pid_t parent = getpid();
    if (fork() == 0) {
        for (;;) {
            usleep(400000);
            if (getppid() != parent)
                _exit(0);
            kill(parent, SIGCONT);
        }
    }
    return raise(SIGSTOP); // expect wait_ns=0
}
