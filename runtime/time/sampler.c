/* Samples each thread's CPU time.
 *
 * The kernel fires a CPU timer as the thread returns to user code, so the signal interrupts no system call. A sample
 * stands for the CPU time since the one before. That is read from two clocks which the kernel advances at each tick:
 * one for user time, and one for user and system time together. */
#include "time/sampler.h"

#include "base/lock.h"
#include "core/pause.h"
#include "store/process.h"
#include "store/storage.h"
#include "time/samples.h"

/* The calling thread's CPUCLOCK_PROF and CPUCLOCK_VIRT, as the kernel numbers them. */
#define USER_AND_SYSTEM_CLOCK (-4)
#define USER_CLOCK (-3)

#define PERIOD_NS 500000 /* shorter than any kernel's tick, so the timer fires at each */
#define NOTABLE_GAP_NS (NS_PER_SECOND / 50)
#define REFRESH_NS (NS_PER_SECOND / 50)

typedef struct {
    uint64_t user_ns, all_ns;
} CpuTime;

typedef enum { NOT_STARTED, TICKING, SUSPENDED, STOPPED } State;

static void (*after_sample)(void); /* null until sampling starts */
static char sender;                /* its address marks our signals */
static int suspended_threads;

static _Thread_local State state;
static _Thread_local int timer;
static _Thread_local CpuTime sampled_until;

void sampler_start(void (*on_sample)(void)) {
    PUBLISH(after_sample, on_sample);
    storage_set_flag(LINEPROF_RAW_TIME, true);
}

bool sampler_has_started(void) {
    return OBSERVE(after_sample) != NULL;
}

bool sampler_is_on(void) {
    return sampler_has_started() && storage_has_file();
}

static CpuTime cpu_time(void) {
    CpuTime time;
    time.user_ns = clock_ns(USER_CLOCK);
    time.all_ns = clock_ns(USER_AND_SYSTEM_CLOCK);
    return time;
}

static void set_state(State next) {
    __atomic_fetch_add(&suspended_threads, (next == SUSPENDED) - (state == SUSPENDED), __ATOMIC_RELAXED);
    state = next;
}

static void set_period(long ns) {
    struct itimerspec setting = {.it_interval.tv_nsec = ns, .it_value.tv_nsec = ns};
    SYS(SYS_timer_settime, timer, 0, &setting, NULL);
}

static void start_ticking(void) {
    sampled_until = cpu_time();
    set_state(TICKING);
    set_period(PERIOD_NS);
}

static bool create_timer(const Thread *thread) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL};
    event.sigev_value.sival_ptr = &sender;
    event._sigev_un._tid = thread->tid;
    if (SYS(SYS_timer_create, USER_AND_SYSTEM_CLOCK, &event, &timer) == 0)
        return true;
    storage_note_loss(LINEPROF_LOST_TIMER);
    return false;
}

static OUT_OF_LINE bool start_timer(const Thread *thread) {
    if (!storage_has_file() || !process_is_self())
        return false;
    set_state(STOPPED);
    if (!create_timer(thread))
        return false;
    start_ticking();
    return true;
}

bool sampler_start_thread(const Thread *thread) {
    return state == NOT_STARTED && sampler_has_started() && start_timer(thread);
}

static void note_own_gap(void) {
    if (state == SUSPENDED && clock_ns(USER_AND_SYSTEM_CLOCK) - sampled_until.all_ns > NOTABLE_GAP_NS)
        storage_note_loss(LINEPROF_LOST_TIMER);
}

void sampler_note_gaps(void) {
    note_own_gap();
    if (OBSERVE(suspended_threads) > (state == SUSPENDED))
        storage_note_loss(LINEPROF_LOST_TIMER);
}

void sampler_finish_thread(void) {
    note_own_gap();
    if (state == TICKING || state == SUSPENDED)
        SYS(SYS_timer_delete, timer);
    set_state(STOPPED);
}

void sampler_suspend_thread(void) {
    if (state != TICKING)
        return;
    set_state(SUSPENDED);
    set_period(0);
}

void sampler_resume_thread(void) {
    if (state != SUSPENDED || !process_is_self())
        return;
    note_own_gap();
    start_ticking();
}

bool sampler_sent(const siginfo_t *info) {
    return info->si_code == SI_TIMER && info->si_value.sival_ptr == &sender;
}

void sampler_take(uintptr_t pc) {
    Thread *thread = thread_known();
    if (!thread || state != TICKING)
        return;
    CpuTime now = cpu_time();
    uint64_t all_ns = now.all_ns - sampled_until.all_ns, user_ns = now.user_ns - sampled_until.user_ns;
    sampled_until = now;
    if (all_ns == 0)
        return;
    if (user_ns > all_ns) /* a tick fell between two readings */
        user_ns = all_ns;
    if (process_is_reading_clock_at(pc)) /* that time is the runtime's, and not the program's */
        pc = (uintptr_t)process_elapsed_ns;
    SignalMask mask = lock_tables();
    if (!recording_is_paused())
        samples_add(&thread->record->stack, pc, user_ns, all_ns - user_ns);
    after_sample();
    if (process_elapsed_ns() - storage_header->wall_ns > REFRESH_NS)
        process_refresh_times();
    unlock_tables(mask);
}

/* A child inherits no timer, so it needs a new one. It does inherit the signal stack and the mask. Every signal is
 * blocked during this call, so the state of the parent's timer is what tells whether the new one should run. */
void sampler_restart_in_child(void) {
    samples_restart_in_child();
    storage_set_flag(LINEPROF_RAW_TIME, sampler_is_on());
    State inherited = state;
    suspended_threads = 0;
    state = NOT_STARTED;
    sampled_until = (CpuTime){0};
    if (inherited != TICKING && inherited != SUSPENDED)
        return;
    if (!sampler_is_on() || !create_timer(thread_known()))
        set_state(STOPPED);
    else if (inherited == TICKING)
        start_ticking();
    else
        set_state(SUSPENDED);
}
