/* Lends each thread a signal stack, and plays the kernel's part for the program's own. */
#include "signals/stacks.h"

#include "base/hooks.h"
#include "base/memory.h"
#include "store/process.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define LENT_BYTES ((size_t)64 * 1024)

/* From the kernel's headers, which cannot be included beside libc's. */
#define AUTODISARM ((int)(1U << 31))
#define GUARD_INSTALL 102

/* Before Linux 6.13 a guard page costs two mappings, of which a process may have only so many. */
#define MAX_PROTECTED_GUARDS 1024

static const stack_t no_stack = {.ss_flags = SS_DISABLE};

static _Thread_local char *lent; /* null until the thread is sampled */
static _Thread_local stack_t program_stack = {.ss_flags = SS_DISABLE};

static stack_t lent_stack(void) {
    return (stack_t){.ss_sp = lent, .ss_size = LENT_BYTES};
}

static bool is_lent(const stack_t *stack) {
    return lent && stack->ss_sp == lent;
}

/* The kernel's own test. */
static bool holds(stack_t stack, uintptr_t pointer) {
    uintptr_t base = (uintptr_t)stack.ss_sp;
    return !(stack.ss_flags & AUTODISARM) && pointer > base && pointer - base <= stack.ss_size;
}

bool stacks_is_on_program_stack(void) {
    return holds(program_stack, (uintptr_t)__builtin_frame_address(0));
}

static char *make_stack(void) {
    static uint32_t protected_guards;
    char *guard = memory_map(arch_page_bytes() + LENT_BYTES);
    if (!guard)
        return NULL;
    if (SYS(SYS_madvise, guard, arch_page_bytes(), GUARD_INSTALL) < 0 &&
        __atomic_fetch_add(&protected_guards, 1, __ATOMIC_RELAXED) < MAX_PROTECTED_GUARDS)
        SYS(SYS_mprotect, guard, arch_page_bytes(), PROT_NONE);
    return guard + arch_page_bytes();
}

/* This fails in a handler that runs on the program's signal stack. stacks_leave_handler then makes up for it. */
static void put_lent_in_force(void) {
    stack_t ours = lent_stack(), previous = no_stack;
    if (SYS(SYS_sigaltstack, &ours, &previous) == 0 && !is_lent(&previous))
        program_stack = previous;
}

void stacks_lend(Thread *thread) {
    if (!thread->signal_stack)
        thread->signal_stack = make_stack();
    lent = thread->signal_stack;
    if (lent)
        put_lent_in_force();
}

/* The program's calls. */

static long change_while_on_program_stack(const stack_t *stack, stack_t *old) {
    if (stack)
        return -EPERM;
    if (old)
        *old = (stack_t){.ss_sp = program_stack.ss_sp, .ss_flags = SS_ONSTACK, .ss_size = program_stack.ss_size};
    return 0;
}

/* The kernel gets the program's stack back for a moment, so that it checks the request and answers it. */
long stacks_change(const stack_t *stack, stack_t *old) {
    if (stacks_is_on_program_stack())
        return change_while_on_program_stack(stack, old);
    if (!lent || !process_is_self())
        return SYS(SYS_sigaltstack, stack, old);
    SignalMask mask = change_signal_mask(SIG_BLOCK, ALL_SIGNALS);
    stack_t present = no_stack;
    if (SYS(SYS_sigaltstack, NULL, &present) == 0 && is_lent(&present))
        SYS(SYS_sigaltstack, program_stack.ss_size ? &program_stack : &no_stack, NULL);
    long result = SYS(SYS_sigaltstack, stack, old);
    put_lent_in_force();
    change_signal_mask(SIG_SETMASK, mask);
    return result;
}

static int hooked_sigaltstack(const stack_t *stack, stack_t *old) {
    return (int)as_libc_result(stacks_change(stack, old));
}

void stacks_queue_hooks(void) {
    replace_in_libc("sigaltstack", (void *)hooked_sigaltstack);
}

/* The program's handlers. */

ptrdiff_t stacks_move_frame(char *frame, ucontext_t *interrupted, bool wants_signal_stack) {
    uintptr_t stack_pointer = arch_interrupted_stack_pointer(interrupted);
    if (!lent || !holds(lent_stack(), (uintptr_t)frame) || holds(lent_stack(), stack_pointer))
        return 0;
    if ((char *)interrupted != frame + ARCH_SIGNAL_CONTEXT_OFFSET) /* a handler has called ours, and not the kernel */
        return 0;
    uintptr_t top = stack_pointer - ARCH_RED_ZONE_BYTES;
    bool is_on_signal_stack = holds(program_stack, top);
    if (wants_signal_stack && program_stack.ss_size && !is_on_signal_stack) {
        top = (uintptr_t)program_stack.ss_sp + program_stack.ss_size;
        is_on_signal_stack = true;
    }
    size_t size = (size_t)(lent + LENT_BYTES - frame);
    uintptr_t copy = (top & -ARCH_SIGNAL_FRAME_ALIGNMENT) - size;
    if (is_on_signal_stack && copy <= (uintptr_t)program_stack.ss_sp) /* the kernel would kill the process */
        return 0;
    ptrdiff_t distance = (ptrdiff_t)(copy - (uintptr_t)frame);
    arch_shift_context(interrupted, distance);
    memcpy((void *)copy, frame, size);
    return distance;
}

void stacks_enter_handler(ucontext_t *interrupted) {
    if (!is_lent(&interrupted->uc_stack))
        return;
    interrupted->uc_stack = program_stack;
    if (program_stack.ss_flags & AUTODISARM)
        program_stack = no_stack;
}

/* A fiber can enter a handler in one thread and leave it in another, which must keep its own lent stack. */
void stacks_leave_handler(ucontext_t *interrupted) {
    if (!lent || !process_is_self())
        return;
    if (!is_lent(&interrupted->uc_stack))
        program_stack = interrupted->uc_stack.ss_flags & SS_DISABLE ? no_stack : interrupted->uc_stack;
    interrupted->uc_stack = lent_stack();
}
