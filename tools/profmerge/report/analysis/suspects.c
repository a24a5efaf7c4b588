/* Weighs what each thread was doing against the way in which its process ended. */
#include "report/analysis/suspects.h"

#include "base/memory.h"
#include "base/text/demangle.h"
#include "base/text/text.h"
#include "report/advice/library_call.h"

#include <signal.h>
#include <string.h>

/* How well a thread's place explains the end of its process. */
typedef enum { CLEARED, UNLIKELY, POSSIBLE, LIKELY, FATAL } Suspicion;

static bool is_call_of(const char *call, const char *const *names, size_t count) {
    char *plain = name_without_details(call);
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= strcmp(plain, names[i]) == 0;
    free(plain);
    return found;
}

static bool aborts(const char *call) {
    static const char *const names[] = {"abort",           "__assert_fail",          "__assert_perror_fail",
                                        "std::terminate",  "__clang_call_terminate", "std::__glibcxx_assert_fail",
                                        "__stack_chk_fail"};
    return call && is_call_of(call, names, COUNT_OF(names));
}

static bool sends_signal(const char *call) {
    static const char *const names[] = {"raise", "kill", "pthread_kill"};
    return call && is_call_of(call, names, COUNT_OF(names));
}

/* An exception that nothing catches aborts before the stack is unwound. */
static bool throws(const char *call) {
    static const char *const names[] = {"__cxa_throw", "__cxa_rethrow", "std::rethrow_exception"};
    return call && (is_call_of(call, names, COUNT_OF(names)) || text_starts_with(call, "std::__throw_"));
}

static bool waits(const char *call) {
    CallKind kind = call_kind(call);
    return kind == CALL_LOCK || kind == CALL_SLEEP || kind == CALL_JOIN || kind == CALL_PARK || kind == CALL_POLL;
}

/* Whether it may have been ended by something that one of its threads did. */
static bool may_have_crashed(const Process *process) {
    static const int faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    bool crashed = process->ending == END_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        crashed |= process->ending == END_SIGNAL && process->status == faults[i];
    return crashed;
}

/* `call` is the library function that the thread was in, or null. */
static Suspicion suspicion_of(const Process *process, const char *call) {
    bool aborted = process->ending == END_SIGNAL && process->status == SIGABRT;
    bool may_have_aborted = aborted || process->ending == END_UNKNOWN;
    if (may_have_aborted && aborts(call))
        return FATAL;
    if ((may_have_aborted && throws(call)) || (process->ending == END_SIGNAL && sends_signal(call)))
        return LIKELY;
    if (!may_have_crashed(process) || waits(call))
        return CLEARED;
    if (sends_signal(call))
        return LIKELY;
    /* A thread in read or write is nearly always blocked there, and only library code aborts. */
    CallKind kind = call_kind(call);
    return kind == CALL_INPUT || kind == CALL_OUTPUT || (aborted && !call) ? UNLIKELY : POSSIBLE;
}

/* Of the `suspects` threads whose suspicion is the highest. */
static Verdict verdict_on(const Process *process, Suspicion highest, size_t suspects) {
    if (highest == FATAL)
        return VERDICT_DIED;
    /* Among only some threads, the best suspect may be innocent. */
    if (highest == CLEARED || process->some_threads)
        return NO_VERDICT;
    if (suspects > 1)
        return VERDICT_MAYBE;
    return process->ending == END_UNKNOWN && highest < LIKELY ? VERDICT_IF_CRASHED : VERDICT_PROBABLY;
}

Verdict *verdicts_on_stops(const Profile *profile, const Process *process) {
    Suspicion *suspicions = xcalloc(process->stop_count, sizeof *suspicions), highest = CLEARED;
    size_t suspects = 0;
    for (size_t i = 0; i < process->stop_count; i++) {
        suspicions[i] = suspicion_of(process, profile->nodes[process->stops[i].node].library);
        highest = suspicions[i] > highest ? suspicions[i] : highest;
    }
    for (size_t i = 0; i < process->stop_count; i++)
        suspects += suspicions[i] == highest;
    Verdict *verdicts = xcalloc(process->stop_count, sizeof *verdicts);
    for (size_t i = 0; i < process->stop_count; i++)
        verdicts[i] = suspicions[i] == highest ? verdict_on(process, highest, suspects) : NO_VERDICT;
    free(suspicions);
    return verdicts;
}

const char *verdict_text(Verdict verdict) {
    static const char *const texts[NO_VERDICT + 1] = {[VERDICT_DIED] = "died here",
                                                      [VERDICT_PROBABLY] = "probably died here",
                                                      [VERDICT_IF_CRASHED] = "died here, if it was a crash",
                                                      [VERDICT_MAYBE] = "may have died here"};
    return texts[verdict];
}
