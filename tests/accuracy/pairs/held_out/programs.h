/* Small programs that are built several times, each by another compiler or level. */
#ifndef PROGRAMS_H
#define PROGRAMS_H

#include "../pairs.h"

enum { PROGRAM_TEXT_BYTES = 120000, GRID = 200 };

struct programs {
    uint64_t (*edit_distance)(const char *text);
    uint64_t (*tokenise)(const char *text);
    uint64_t (*blur)(const char *text);
    uint64_t (*flood)(const char *text);
    uint64_t (*orbit)(const char *text);
};

extern const struct programs gcc_O0, gcc_O1, gcc_O2, gcc_O3, gcc_Os, clang_O2;

#endif
