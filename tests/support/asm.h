/* For regions that are counted by hand; expectations.py says how they state their values. */
#ifndef BG_TESTS_ASM_H
#define BG_TESTS_ASM_H

#include <valgrind/benchgrind.h>

/* The registers that ASM may use. Other processors have only NOPS. */
#if defined(__x86_64__)
#define SCRATCH "rax", "rcx", "rdx", "rsi", "rdi", "xmm0", "xmm1"
#elif defined(__i386__)
#define SCRATCH "eax", "ecx", "edx", "edi"
#elif defined(__aarch64__)
#define SCRATCH "x2", "x3", "x4", "x5", "x6", "x7", "v0", "v1"
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): an asm takes only a literal */
#define ASM(text) __asm__ volatile(text ::: SCRATCH, "cc", "memory")
#define NOPS(count) __asm__ volatile(".rept " #count "; nop; .endr" ::: "memory")

#define REGION(name, text)      \
    do {                        \
        BENCHGRIND_START(name); \
        ASM(text);              \
        BENCHGRIND_STOP();      \
    } while (0)

#endif
