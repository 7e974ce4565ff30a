/* The regions of a program, and the edits to it that none of them executes.
 *
 * An edit is a macro whose value is its size: EDIT_CODE, EDIT_STRINGS, EDIT_GLOBALS, EDIT_FRAMES
 * and EDIT_HEAP. With MORE_WORK, loops that use WORK() do 2% more. */
#ifndef CASES_H
#define CASES_H

#include <stdio.h>
#include <valgrind/benchgrind.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name; /* NULL ends a list */
    void (*prepare)(void);
    void (*run)(void);
} Case;

/* Run in either order; then those that leave a mark on the C library, always in one. */
extern const Case first_cases[], second_cases[], last_cases[];

#ifdef __cplusplus
}
#endif

#ifdef MORE_WORK
#define WORK(amount) ((amount)*51 / 50)
#else
#define WORK(amount) (amount)
#endif

#define TEXT_OF(value) #value
#define TEXT(value) TEXT_OF(value)

#ifdef EDIT_CODE
#define UNUSED_CODE(name)                               \
    __attribute__((used)) static void name##_code(void) \
    {                                                   \
        __asm__(".skip " TEXT(EDIT_CODE) ", 0x90");     \
        (void)getchar();                                \
    }
#else
#define UNUSED_CODE(name)
#endif

#ifdef EDIT_STRINGS
#define UNUSED_STRINGS(name)                                         \
    __attribute__((used)) static double name##_strings(double value) \
    {                                                                \
        puts("an unused message, " #name ", of no round length");    \
        return value * (EDIT_STRINGS + __LINE__ + 0.25);             \
    }
#else
#define UNUSED_STRINGS(name)
#endif

#ifdef EDIT_GLOBALS
#define UNUSED_GLOBALS(name)                                      \
    __attribute__((used)) static char name##_zeros[EDIT_GLOBALS]; \
    __attribute__((used)) static char name##_ones[EDIT_GLOBALS] = {1};
#else
#define UNUSED_GLOBALS(name)
#endif

/* Stands between the functions and globals that regions use. */
#define UNUSED_EDIT(name) UNUSED_CODE(name) UNUSED_STRINGS(name) UNUSED_GLOBALS(name)

#endif
