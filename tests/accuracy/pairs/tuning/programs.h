/* Small programs that are built several times, each by another compiler or level. */
#ifndef PROGRAMS_H
#define PROGRAMS_H

#include "../pairs.h"

enum { WORD_COUNT = 32768 };

struct programs {
    uint64_t (*queens)(const uint32_t *words);
    uint64_t (*mix)(const uint32_t *words);
    uint64_t (*join_sets)(const uint32_t *words);
    uint64_t (*filter)(const uint32_t *words);
    uint64_t (*radix_sort)(const uint32_t *words);
};

extern const struct programs gcc_O0, gcc_O1, gcc_O2, gcc_O3, gcc_Os, clang_O2;

#endif
