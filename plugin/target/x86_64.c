/* x86-64. The first half is part of the plugin and the second is part of the stub; see target.h. */
#ifndef TARGET_SOURCE
#include <llvm-c/Core.h>

#include "target/target.h"

EMBED_STUB(x86_64);

/* The thread pointer is the base of the FS segment, which LLVM calls address space 257. */
static LLVMValueRef emit_thread_address(LLVMBuilderRef builder, LLVMValueRef offset) {
    return LLVMBuildIntToPtr(builder, offset, LLVMPointerTypeInContext(LLVMGetTypeContext(LLVMTypeOf(offset)), 257),
                             "");
}

const Target x86_64_target = {
    .stub = x86_64_stub,
    .stub_end = x86_64_stub_end,
    .add_to_counter = {"addq $0, ${1:c}($2)", "er,i,r,~{flags}"},
    .fuses_addition = true,
    /* A leaf function may keep data in the 128 bytes below its stack pointer, so the call steps over them. */
    .call_enter = {"leaq -128(%rsp), %rsp\n\tcall ${3:P}\n\tleaq 128(%rsp), %rsp", "={r11},0,{r10},^Ws,~{flags}"},
    .emit_thread_address = emit_thread_address,
    .cache_line_bytes = 64,
    .argument_registers = 6,
    .largest_inline_copy = 128,
    .rounding_feature = "+sse4.1",
    .fma_feature = "+fma",
    .trap_intrinsics = "llvm.x86.int",
};

#else

int __lineprof_has_xsave; /* 1 or -1; 0 until __lineprof_enter has asked the processor */

static void write_to_stderr(const struct iovec *parts, long count) {
    long result = SYS_writev;
    __asm__ volatile("syscall" : "+a"(result) : "D"(2L), "S"(parts), "d"(count) : "rcx", "r11", "memory");
}

/* The unit's record comes in r11 and the address of its cache in r10. The slab goes back in r11, and no
 * other register changes. Without a runtime, the answer is the early slab and nothing needs saving. */
__attribute__((naked)) void __lineprof_enter(void) {
    __asm__("cmpb $0, %P[absent](%%rip)\n"
            "je 1f\n"
            "movq %c[early](%%r11), %%r11\n"
            "testq %%r10, %%r10\n"
            "jz 0f\n"
            "movq %%r11, (%%r10)\n"
            "0: ret\n"

            "1: pushq %%rbp\n"
            "movq %%rsp, %%rbp\n"
            ".irp register, rax, rbx, rcx, rdx, rsi, rdi, r8, r9, r10\n"
            "pushq %%\\register\n"
            ".endr\n"
            "movq %%r11, %%rdi\n"
            "movq %%r10, %%rsi\n"
            "subq $2688, %%rsp\n" /* the state of x87, SSE, AVX and AVX-512 */
            "andq $-64, %%rsp\n"
            "cmpl $0, %P[has_xsave](%%rip)\n"
            "jne 2f\n"
            "movl $1, %%eax\n"
            "cpuid\n"
            "shrl $26, %%ecx\n" /* OSXSAVE is bit 27 */
            "andl $2, %%ecx\n"
            "decl %%ecx\n"
            "movl %%ecx, %P[has_xsave](%%rip)\n"
            "2: cmpl $0, %P[has_xsave](%%rip)\n"
            "jl 3f\n"

            "xorl %%edx, %%edx\n"
            ".irp offset, 512, 520, 528, 536, 544, 552, 560, 568\n"
            "movq %%rdx, \\offset(%%rsp)\n"
            ".endr\n"
            "movl $0xe7, %%eax\n"
            "xsave (%%rsp)\n"
            "call %P[bind]\n"
            "movq %%rax, %%r11\n"
            "xorl %%edx, %%edx\n"
            "movl $0xe7, %%eax\n"
            "xrstor (%%rsp)\n"
            "jmp 4f\n"

            "3: fxsave (%%rsp)\n"
            "call %P[bind]\n"
            "movq %%rax, %%r11\n"
            "fxrstor (%%rsp)\n"

            "4: leaq -72(%%rbp), %%rsp\n"
            ".irp register, r10, r9, r8, rdi, rsi, rdx, rcx, rbx, rax, rbp\n"
            "popq %%\\register\n"
            ".endr\n"
            "ret"
            :
            : [absent] "Ws"(&__lineprof_absent), [has_xsave] "Ws"(&__lineprof_has_xsave), [bind] "Ws"(__lineprof_bind),
              [early] "i"(offsetof(struct lineprof_unit, early)));
}

#endif
