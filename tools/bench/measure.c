/* measure FILE COMMAND...: runs a command and writes its wall time in nanoseconds and its peak resident memory in
 * KiB to FILE. The kernel starts a child's peak at the size of its parent, so a large parent such as Python would
 * inflate the figure. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    long long start = now();
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        return 2;
    long long elapsed = now() - start;
    FILE *out = fopen(argv[1], "w");
    if (!out)
        return 2;
    fprintf(out, "%lld %ld\n", elapsed, usage.ru_maxrss);
    return fclose(out) != 0 || status != 0;
}
