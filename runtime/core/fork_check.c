/* Notices a fork that the runtime did not see. */
#include "core/fork_check.h"

#include <signal.h>
#include <sys/mman.h>

WipedPage wiped_page;

static void (*settle_child)(void);

void fork_check_start(void (*settle)(void)) {
    settle_child = settle;
    wiped_page.is_settled = true;
    SYS(SYS_madvise, &wiped_page, sizeof wiped_page, MADV_WIPEONFORK);
}

void fork_settle_late(void) {
    SignalMask mask = change_signal_mask(SIG_BLOCK, ALL_SIGNALS);
    if (!wiped_page.is_settled) /* a signal handler may have done it since the caller looked */
        settle_child();
    change_signal_mask(SIG_SETMASK, mask);
}
