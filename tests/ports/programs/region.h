/* For regions that are counted by hand; support/expectations.py says how they state their values.
 */
#ifndef BG_TESTS_PORTS_REGION_H
#define BG_TESTS_PORTS_REGION_H

#include <valgrind/benchgrind.h>

#if defined(__aarch64__)
#define SCRATCH "x2", "x3", "x4", "x5", "x6", "x7", "v0", "v1", "cc", "memory"
#else
#define SCRATCH "eax", "ecx", "edx", "edi", "cc", "memory"
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): an asm takes only a literal */
#define ASM(text) __asm__ volatile(text ::: SCRATCH)
#define NOPS(count) __asm__ volatile(".rept " #count "; nop; .endr" ::: "memory")

#define REGION(name, text)      \
    do {                        \
        BENCHGRIND_START(name); \
        ASM(text);              \
        BENCHGRIND_STOP();      \
    } while (0)

#endif
