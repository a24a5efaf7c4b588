/* The user's pager. As for git, it is a shell command, and less is told to pass colours and to keep the screen. */
#include "base/screen/pager.h"

#include "base/error.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHELL_CANNOT_RUN = 126, SHELL_NOT_FOUND = 127 };

/* A pager waits for keys, so one that nobody asked for starts only where somebody can press them. Some CI services
 * give their jobs a terminal. */
static bool is_attended(void) {
    const char *term = getenv("TERM");
    return !getenv("CI") && term && strcmp(term, "dumb") != 0 && tcgetpgrp(STDOUT_FILENO) == getpgrp();
}

static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDOUT_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

/* Gives the command's wait status, or -1. Meanwhile Ctrl-C is the pager's, and it may leave before the text's end. */
static int feed(const char *command, const char *text, size_t size) {
    static const int ignored[] = {SIGINT, SIGQUIT, SIGPIPE};
    FILE *pipe = popen(command, "we");
    if (!pipe)
        return -1;
    struct sigaction before[COUNT_OF(ignored)];
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        sigaction(ignored[i], &(struct sigaction){.sa_handler = SIG_IGN}, &before[i]);
    (void)setvbuf(pipe, NULL, _IONBF, 0); /* or pclose would fail on what a pager that has left did not take */
    (void)fwrite(text, 1, size, pipe);
    int status = pclose(pipe);
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        sigaction(ignored[i], &before[i], NULL);
    return status;
}

bool pager_show(const char *text, size_t size) {
    setenv("LESS", "FRX", false);
    setenv("LV", "-c", false);
    const char *chosen = getenv("PAGER");
    if (chosen ? !*chosen || strcmp(chosen, "cat") == 0 || is_in_background() : !is_attended())
        return false;
    (void)fflush(stdout);
    int status = feed(chosen ? chosen : "command -v less >/dev/null || exit 127; exec less", text, size);
    if (status != -1 && WEXITSTATUS(status) != SHELL_CANNOT_RUN && WEXITSTATUS(status) != SHELL_NOT_FOUND)
        return true;
    if (chosen)
        print_warning("PAGER is '%s', which could not be run; --no-pager does without it", chosen);
    return false;
}
