/* Starts the program, and stands in for it towards the caller. */
#include "watch/launch/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void list_strangers(IdList *strangers) {
    siginfo_t info;
    if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0)
        proc_search_children(getpid(), strangers);
}

static _Noreturn void become_program(const Child *child, const char *const *words,
                                     const struct sigaction *caller_action, int report) {
    sigaction(SIGCHLD, caller_action, NULL);
    sigprocmask(SIG_SETMASK, &child->caller_mask, NULL);
    execvp(words[0], (char *const *)words);
    int cause = errno;
    _exit(write(report, &cause, sizeof cause) == sizeof cause ? 127 : 126);
}

static bool cannot_run(const char *name, int cause, Error *error) {
    const char *next = "check that it is a program and that you may run it";
    if (cause == ENOENT)
        next = strchr(name, '/') ? "check the path" : "check the name and PATH, or write ./NAME for a file here";
    return fail(error, "%s: cannot run it: %s; %s", name, strerror(cause), next);
}

/* The kernel counts what a process had resident before its exec in its peak. After fork that is
 * only our few private pages, whereas after vfork or posix_spawn it would be all of ours. */
bool child_start(Child *child, const char *const *words, Error *error) {
    *child = (Child){0};
    int report[2], cause = 0;
    if (pipe2(report, O_CLOEXEC) != 0)
        return cannot_run(words[0], errno, error);
    list_strangers(&child->strangers);
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1L); /* orphans come to us, so that none is lost from sight */

    sigset_t all;
    struct sigaction caller_action;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &child->caller_mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &caller_action);
    child->pid = fork();
    if (child->pid == 0)
        become_program(child, words, &caller_action, report[1]);
    if (child->pid < 0)
        cause = errno;
    close(report[1]);
    if (read(report[0], &cause, sizeof cause) > 0)
        waitpid(child->pid, NULL, 0);
    close(report[0]);
    return cause == 0 || cannot_run(words[0], cause, error);
}

void child_free(Child *child) {
    free(child->strangers.ids);
}

/* Whether to pass on a signal that the kernel sent. One from the terminal usually goes to the whole process group,
 * and then the program has already had it. */
static bool kernel_signal_is_for_child(const Child *child, int number) {
    if (number == SIGALRM || number == SIGVTALRM || number == SIGPROF)
        return true; /* from a timer that the caller set before it ran us */
    if (number == SIGXCPU)
        return false;
    bool leader_only = (number == SIGHUP || number == SIGCONT) && getsid(0) == getpid();
    return leader_only || getpgid(child->pid) != getpgrp();
}

static void pass_on_signal(const Child *child, const Watcher *watcher, const siginfo_t *info) {
    if (info->si_code > 0) {
        if (info->si_code == SI_KERNEL && kernel_signal_is_for_child(child, info->si_signo))
            kill(child->pid, info->si_signo);
    } else if (info->si_pid != getpid() && !watcher_follows(watcher, info->si_pid)) {
        if (info->si_code == SI_QUEUE)
            sigqueue(child->pid, info->si_signo, info->si_value);
        else
            kill(child->pid, info->si_signo);
    }
}

static void raise_by_default(int number) {
    sigset_t one, before;
    sigemptyset(&one);
    sigaddset(&one, number);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
    sigprocmask(SIG_UNBLOCK, &one, &before);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

/* The shell's job control watches us and not the program, so we must stop when we are asked to. But we wait until
 * the program has stopped, since it may ignore the signal. */
static void stop_with_child(Child *child) {
    siginfo_t info = {0};
    if (!child->stop_signal || waitid(P_PID, (id_t)child->pid, &info, WSTOPPED | WNOHANG | WNOWAIT) != 0 ||
        info.si_pid == 0)
        return;
    raise_by_default(child->stop_signal);
    child->stop_signal = 0;
}

static void take_signal(Child *child, Watcher *watcher, const siginfo_t *info) {
    int number = info->si_signo;
    pass_on_signal(child, watcher, info);
    if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU) {
        child->stop_signal = number;
    } else if (number == SIGCONT) {
        child->stop_signal = 0;
        watcher_skip_time(watcher);
    }
    stop_with_child(child);
}

/* True if the program is among the children that have ended. */
static bool reap_children(const Child *child, Watcher *watcher, int *wait_status) {
    bool ended = false;
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
            return ended;
        int status = watcher_reap(watcher, info.si_pid);
        if (info.si_pid == child->pid) {
            *wait_status = status;
            ended = true;
        }
    }
}

/* Discards pending signals, which were meant for the program, and unblocks the rest. SIGPIPE and SIGXFSZ stay
 * blocked: if a write of ours fails, we must still exit with the program's status. */
static void unblock_signals(const Child *child, const sigset_t *all) {
    while (sigtimedwait(all, NULL, &(struct timespec){0}) > 0)
        continue;
    sigset_t mask = child->caller_mask;
    sigaddset(&mask, SIGPIPE);
    sigaddset(&mask, SIGXFSZ);
    sigprocmask(SIG_SETMASK, &mask, NULL);
}

int child_wait(Child *child, Watcher *watcher) {
    sigset_t all;
    sigfillset(&all);
    int wait_status = 0;
    for (bool ended = false; !ended;) {
        siginfo_t info;
        struct timespec delay = watcher_delay(watcher);
        int number = sigtimedwait(&all, &info, &delay);
        if (number > 0)
            take_signal(child, watcher, &info);
        else if (errno == EAGAIN)
            watcher_read(watcher);
        if (number == SIGCHLD)
            ended = reap_children(child, watcher, &wait_status);
    }
    if (watcher_running_count(watcher) > 0)
        watcher_read(watcher); /* most of them have just ended */
    unblock_signals(child, &all);
    return wait_status;
}

int child_pass_on_status(int wait_status) {
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);
    (void)fflush(NULL);
    (void)prctl(PR_SET_DUMPABLE, 0L); /* a core file of ours would replace the program's */
    raise_by_default(WTERMSIG(wait_status));
    return 128 + WTERMSIG(wait_status); /* the first process of a container cannot kill itself */
}
