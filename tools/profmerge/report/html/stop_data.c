/* The page's data about where threads were when their process was cut short.
 *
 * The runtime catches no fatal signal, so nothing records which thread got it. What each thread was doing often tells:
 * one that is inside abort has ended the process, and one that is asleep has not. */
#include "report/html/data.h"

#include "base/map.h"
#include "base/text/demangle.h"
#include "base/text/text.h"
#include "profile/query.h"
#include "report/advice/library_call.h"
#include "report/html/packed.h"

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

/* Of the `suspects` threads whose suspicion is the highest. See Verdict in types.d.ts. */
static const char *verdict_on(const Process *process, Suspicion highest, size_t suspects) {
    if (highest == CLEARED)
        return NULL;
    if (highest == FATAL)
        return "died";
    if (suspects > 1)
        return "maybe";
    return process->ending == END_UNKNOWN && highest < LIKELY ? "if crashed" : "probably";
}

static void add_path(cJSON *path, const Profile *profile, uint32_t end) {
    json_add_text(path, "call", profile->nodes[end].library);
    Packed table = packed_begin("function file line", 0);
    for (uint32_t i = profile_line_node(profile, end); i != ROOT_NODE; i = profile->nodes[i].parent) {
        packed_index(&table, profile->nodes[i].function);
        packed_index(&table, profile->nodes[i].file);
        packed_number(&table, profile->nodes[i].line);
        packed_end_row(&table);
    }
    packed_finish(&table, path, "stack");
}

typedef struct {
    const Profile *profile;
    cJSON *stops, *paths;
    Map path_indexes; /* by node */
    size_t path_count;
} StopLists;

static size_t path_index(StopLists *lists, uint32_t node) {
    size_t index = map_number(&lists->path_indexes, &node, sizeof node);
    if (index == lists->path_count) {
        add_path(json_add_object(lists->paths, NULL), lists->profile, node);
        lists->path_count++;
    }
    return index;
}

static void add_stops_of(StopLists *lists, const Process *process, size_t process_index) {
    Suspicion *suspicions = xcalloc(process->stop_count, sizeof *suspicions), highest = CLEARED;
    size_t suspects = 0;
    for (size_t i = 0; i < process->stop_count; i++) {
        suspicions[i] = suspicion_of(process, lists->profile->nodes[process->stops[i].node].library);
        highest = suspicions[i] > highest ? suspicions[i] : highest;
    }
    for (size_t i = 0; i < process->stop_count; i++)
        suspects += suspicions[i] == highest;
    /* Among only some threads, the best suspect may be innocent. */
    const char *verdict = process->some_threads && highest != FATAL ? NULL : verdict_on(process, highest, suspects);
    for (size_t i = 0; i < process->stop_count; i++) {
        cJSON *stop = json_add_object(lists->stops, NULL);
        json_add_u64(stop, "process", process_index);
        json_add_u64(stop, "tid", process->stops[i].tid);
        json_add_text(stop, "label", process->stops[i].label);
        json_add_u64(stop, "path", path_index(lists, process->stops[i].node));
        json_add_text(stop, "verdict", suspicions[i] == highest ? verdict : NULL);
    }
    free(suspicions);
}

void html_add_stops(cJSON *object, const Profile *profile, const Process *const *order) {
    StopLists lists = {profile, json_add_array(object, "stops"), .paths = json_add_array(object, "stop_paths")};
    for (size_t i = 0; i < profile->process_count; i++)
        add_stops_of(&lists, order[i], i);
    map_free(&lists.path_indexes);
}
