/* The x86-64 side of arch.h, which says what each of these does. */
#ifndef LINEPROF_RUNTIME_X86_64_H
#define LINEPROF_RUNTIME_X86_64_H

#include <elf.h>
#include <emmintrin.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/syscall.h>

#define ARCH_ADDRESS_BITS 47 /* with five-level paging too, unless a program asks mmap for a higher address */
#define ARCH_CACHE_LINE_BYTES ((size_t)64)
#define ARCH_MAX_PAGE_BYTES ((size_t)4096)

static inline size_t arch_page_bytes(void) {
    return ARCH_MAX_PAGE_BYTES;
}

static inline long arch_system_call(long number, long a, long b, long c, long d, long e, long f) {
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    long result;
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "0"(number), "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return result;
}

static inline bool arch_is_fork_call(long number) {
    return number == SYS_fork;
}

static inline uintptr_t arch_interrupted_pc(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

static inline uintptr_t arch_thread_pointer(void) {
    return (uintptr_t)__builtin_thread_pointer();
}

static inline bool arch_relocation_stores_address(uint32_t type) {
    return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64;
}

static inline void arch_copy_bytes(void *to, const void *from, size_t size) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static inline void arch_fill_bytes(void *to, int byte, size_t size) {
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(byte) : "memory");
}

static inline void arch_store_pair(void *to, uint64_t first, uint64_t second) {
    _mm_storeu_si128((__m128i *)to, _mm_set_epi64x((long long)second, (long long)first));
}

#endif
