/* Translates between the masks that the program sees and those that the kernel has. */
#include "signals/masks.h"

#include "core/fork_check.h"
#include "store/process.h"

#define SAMPLE signal_bit(SAMPLE_SIGNAL)
#define STAND_IN (UINT64_C(1) << (STAND_IN_SIGNAL - 1))

static bool may_hide;
static SignalMask latest_meaning = STAND_IN; /* of any thread */
static _Thread_local SignalMask meaning = STAND_IN;
static _Thread_local bool is_real, knows_meaning;

typedef struct {
    SignalMask kernel, meaning;
} Plan;

SignalMask masks_as_seen(SignalMask kernel) {
    return kernel & STAND_IN ? (kernel & ~STAND_IN) | meaning : kernel;
}

bool masks_hides_block(SignalMask kernel) {
    return masks_as_seen(kernel) & ~kernel & SAMPLE;
}

bool masks_block_is_real(void) {
    return is_real;
}

/* A real block stays real until it ends, since a signal of the program's may be waiting behind it. */
static bool can_hide(void) {
    return OBSERVE(may_hide) && !is_real;
}

static Plan plan_for(SignalMask seen, bool hides) {
    if (seen & SAMPLE && hides)
        return (Plan){(seen & ~SAMPLE) | STAND_IN, seen & SHARED_SIGNALS};
    if (!(seen & STAND_IN))
        return (Plan){seen, meaning};
    return (Plan){seen, seen & SAMPLE ? meaning | STAND_IN : STAND_IN};
}

static bool changes_nothing(Plan plan) {
    return plan.meaning == meaning && is_real == ((plan.kernel & SAMPLE) != 0);
}

bool masks_is_prepared(SignalMask kernel) {
    Plan plan = plan_for(masks_as_seen(kernel), can_hide());
    return plan.kernel == kernel && changes_nothing(plan);
}

/* Only a signal to the caller's own thread id may name its first sender. rt_sigqueueinfo still sends it to the whole
 * process. */
void masks_send_again(const siginfo_t *info) {
    long tid = SYS(SYS_gettid);
    if (info->si_code == SI_TKILL)
        SYS(SYS_rt_tgsigqueueinfo, SYS(SYS_getpid), tid, SAMPLE_SIGNAL, info);
    else
        SYS(SYS_rt_sigqueueinfo, tid, SAMPLE_SIGNAL, info);
}

/* Takes away the samples that came just before the clocks stopped. The program may have sent the signal too, once to
 * the thread and once to the process, and those are put back. */
static OUT_OF_LINE void discard_pending_samples(void) {
    const SignalMask wanted = SAMPLE;
    const struct timespec no_wait = {0};
    siginfo_t kept[2] = {0};
    size_t count = 0;
    while (count < COUNT_OF(kept) && SYS(SYS_rt_sigtimedwait, &wanted, &kept[count], &no_wait, sizeof wanted) > 0)
        count += !sampler_sent(&kept[count]);
    for (size_t i = 0; i < count; i++)
        masks_send_again(&kept[i]);
}

static SignalMask prepare(SignalMask seen, bool hides) {
    Plan plan = plan_for(seen, hides);
    if (changes_nothing(plan))
        return plan.kernel;
    fork_catch_up();
    if (!process_is_self()) /* a child of vfork has its parent's variables, but no clocks */
        return seen;
    masks_inherit(plan.meaning);
    PUBLISH(latest_meaning, meaning);
    is_real = plan.kernel & SAMPLE;
    if (is_real) {
        sampler_suspend_thread();
        discard_pending_samples();
    } else {
        sampler_resume_thread();
    }
    return plan.kernel;
}

SignalMask masks_prepare(SignalMask seen) {
    return prepare(seen, can_hide());
}

SignalMask masks_prepare_real(SignalMask seen) {
    return prepare(seen, false);
}

/* A thread that libc started out of our sight, as for a timer's SIGEV_THREAD, most likely has its mask from the thread
 * that last set one. */
SignalMask masks_prepare_first(SignalMask kernel) {
    if (!knows_meaning && OBSERVE(may_hide))
        masks_inherit(OBSERVE(latest_meaning));
    is_real = false;
    return masks_prepare(masks_as_seen(kernel));
}

bool masks_reveal(void) {
    if (!(meaning & SAMPLE))
        return false;
    SignalMask kernel = change_signal_mask(SIG_BLOCK, ALL_SIGNALS);
    bool was_hidden = masks_hides_block(kernel);
    change_signal_mask(SIG_SETMASK, was_hidden ? masks_prepare_real(masks_as_seen(kernel)) : kernel);
    return was_hidden;
}

void masks_conceal(bool was_hidden) {
    if (was_hidden)
        change_signal_mask(SIG_SETMASK, prepare(change_signal_mask(SIG_BLOCK, ALL_SIGNALS), OBSERVE(may_hide)));
}

void masks_allow_hiding(bool is_allowed) {
    PUBLISH(may_hide, is_allowed);
    if (!is_allowed)
        masks_reveal();
}

SignalMask masks_meaning(void) {
    return meaning;
}

void masks_inherit(SignalMask inherited) {
    meaning = inherited;
    knows_meaning = true;
}
