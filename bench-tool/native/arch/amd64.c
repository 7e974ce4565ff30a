/* Markers, stubs and the trampoline on amd64. */
#include "native/arch/arch.h"

#ifdef __x86_64__

#include "native/marker.h"

#include <cpuid.h>
#include <string.h>

/* x87, SSE, AVX, AVX-512 and APX; 0 without XSAVE. The library leaves the large AMX tiles alone. */
__attribute__((used)) static uint32_t saved_state;
enum { WANTED_STATE = 0x800e7 };

void trampoline(void);

/* On entry the kind lies above the return address. Each `lfence` waits for all that came before
 * it, and holds back all that follows. */
__asm__(".text\n"
        ".p2align 6\n"
        ".globl trampoline\n"
        ".hidden trampoline\n"
        "trampoline:\n"
        "    endbr64\n"
        "    lfence\n"
        "    push %rax; push %rdx\n"
        "    rdtsc\n"
        "    lfence\n"
        "    push %rcx; pushfq\n"
        "    push %rbp; mov %rsp, %rbp\n"
        "    push %rsi; push %rdi; push %r8; push %r9; push %r10; push %r11\n"
        "    cld\n"
        "    shl $32, %rdx; lea (%rax,%rdx), %r8\n"
        /* The wanted state takes at most 2,688 bytes; its header must start out as zeros. */
        "    sub $2752, %rsp; and $-64, %rsp\n"
        "    xor %edx, %edx\n"
        "    .irp at, 512, 520, 528, 536, 544, 552, 560, 568\n"
        "    mov %rdx, \\at(%rsp)\n"
        "    .endr\n"
        "    mov saved_state(%rip), %eax; test %eax, %eax; jz 1f\n"
        "    xsave64 (%rsp); jmp 2f\n"
        "1:  fxsave64 (%rsp)\n"
        /* The program may have unmasked floating-point exceptions. */
        "2:  movl $0x1f80, 2748(%rsp); ldmxcsr 2748(%rsp)\n"
        "    mov 48(%rbp), %rdi; lea 32(%rbp), %rsi; mov %r8, %rdx\n"
        "    call marker_reached\n"
        "    mov %rax, %rcx\n"
        "    xor %edx, %edx\n"
        "    mov saved_state(%rip), %eax; test %eax, %eax; jz 3f\n"
        "    xrstor64 (%rsp); jmp 4f\n"
        "3:  fxrstor64 (%rsp)\n"
        "4:  lea -48(%rbp), %rsp\n"
        "    pop %r11; pop %r10; pop %r9; pop %r8; pop %rdi; pop %rsi\n"
        "    pop %rbp; popfq\n"
        "    lfence\n"
        "    rdtsc\n"
        "    mov %eax, (%rcx); mov %edx, 4(%rcx)\n"
        "    pop %rcx; pop %rdx; pop %rax\n"
        "    lfence\n"
        "    ret\n"

        ".p2align 6\n"
        ".globl arch_probe\n"
        ".hidden arch_probe\n"
        "arch_probe:\n"
        "    jmp 2f\n"
        "1:  dec %rdi; jnz arch_probe\n"
        "    ret\n"
        ".p2align 6\n"
        "2:  lea -128(%rsp), %rsp\n"
        "    push $" AS_TEXT(MARKER_PROBE) "\n"
                                           "    call trampoline\n"
                                           "    lea 136(%rsp), %rsp\n"
                                           "    jmp 1b\n");

void arch_set_up(void)
{
    unsigned a, b, c, d;
    if (__get_cpuid(1, &a, &b, &c, &d) && (c & bit_OSXSAVE))
        saved_state = WANTED_STATE;
}

uint8_t *arch_find_marker(uint8_t *start, const uint8_t *end, int *kind)
{
    static const uint8_t signature[] = {0xeb, 8, 0x0f, 0x1f, 0x84, 0, 'B', 'G'};
    for (uint8_t *at = start; (at = memmem(at, end - at, signature, sizeof signature)); at++)
        if (end - at >= MARKER_SIZE && at[9] == 1) {
            *kind = at[8];
            return at;
        }
    return NULL;
}

uint8_t *arch_find_return(uint8_t *function)
{
    static const uint8_t endbr64[] = {0xf3, 0x0f, 0x1e, 0xfa};
    uint8_t *at = function + (memcmp(function, endbr64, sizeof endbr64) == 0 ? sizeof endbr64 : 0);
    /* Padding fills the rest of an aligned function's 16 bytes: int3, or some form of nop. */
    bool padded =
        at[1] == 0xcc || at[1] == 0x90 || at[1] == 0x66 || (at[1] == 0x0f && at[2] == 0x1f);
    return (uintptr_t)function % 16 == 0 && at[0] == 0xc3 && padded ? at : NULL;
}

void arch_write_jump(uint8_t *code, const uint8_t *stub)
{
    int32_t distance = (int32_t)(stub - (code + JUMP_SIZE));
    code[0] = 0xe9;
    memcpy(code + 1, &distance, sizeof distance);
}

void arch_write_stub(uint8_t *stub, int kind, const uint8_t *next)
{
    const uint8_t call[] = {
        0x48, 0x8d, 0x64, 0x24, 0x80,          /* lea -128(%rsp), %rsp: past the red zone */
        0x6a, kind,                            /* push $kind */
        0xff, 0x15, 19,   0,    0,    0,       /* call *stub+32 */
        0x48, 0x8d, 0xa4, 0x24, 136,  0, 0, 0, /* lea 136(%rsp), %rsp */
        0xc3,                                  /* ret */
    };
    void (*target)(void) = trampoline;
    memcpy(stub, call, sizeof call);
    if (next)
        arch_write_jump(stub + sizeof call - 1, next);
    memcpy(stub + 32, &target, sizeof target);
}

/* It fits in place. It changes the flags, as compilers expect of every asm statement on x86. */
void arch_write_ops(uint8_t *marker, const uint8_t *stub)
{
    (void)stub;
    uint8_t add[MARKER_SIZE] = {0x64, 0x48, 0x01, 0x04, 0x25,
                                0,    0,    0,    0,    0x90}; /* add %rax, %fs:N */
    uintptr_t thread_pointer;
    __asm__("mov %%fs:0, %0" : "=r"(thread_pointer));
    int32_t offset = (int32_t)((uintptr_t)&pending_ops - thread_pointer);
    memcpy(add + 5, &offset, sizeof offset);
    memcpy(marker, add, sizeof add);
}

void arch_write_nothing(uint8_t *marker)
{
    static const uint8_t nop[MARKER_SIZE] = {0x66, 0x2e, 0x0f, 0x1f, 0x84};
    memcpy(marker, nop, sizeof nop);
}

#endif
