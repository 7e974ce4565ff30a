/* For regions that are counted by hand (amd64). */
#ifndef BG_TESTS_ASM_H
#define BG_TESTS_ASM_H

#include <valgrind/benchgrind.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the text must be a bare string
#define ASM(text) \
    __asm__ volatile(text ::: "rax", "rcx", "rdx", "rsi", "rdi", "xmm0", "xmm1", "cc", "memory")
// NOLINTEND(bugprone-macro-parentheses)

#define NOPS(count) ASM(".rept " #count "; nop; .endr")

#define REGION(name, text)      \
    do {                        \
        BENCHGRIND_START(name); \
        ASM(text);              \
        BENCHGRIND_STOP();      \
    } while (0)

#endif
