/* One source under two optimisation levels, or under gcc and clang. */
#include "programs.h"

static const uint32_t *words;

static void setup(void)
{
    words = random_words(WORD_COUNT, UINT32_MAX);
}

VARIANT(queens_O0, gcc_O0.queens(words))
VARIANT(queens_O2, gcc_O2.queens(words))
VARIANT(mix_O0, gcc_O0.mix(words))
VARIANT(mix_clang, clang_O2.mix(words))
VARIANT(join_O0, gcc_O0.join_sets(words))
VARIANT(join_Os, gcc_Os.join_sets(words))
VARIANT(filter_O1, gcc_O1.filter(words))
VARIANT(filter_O3, gcc_O3.filter(words))
VARIANT(radix_O0, gcc_O0.radix_sort(words))
VARIANT(radix_Os, gcc_Os.radix_sort(words))
VARIANT(radix_O2, gcc_O2.radix_sort(words))
VARIANT(radix_clang, clang_O2.radix_sort(words))

const struct pair loop_pairs[] = {
    {"queens-O0-O2", PLAIN, SAME, setup, queens_O0, queens_O2, "eight queens, -O0 vs -O2"},
    {"mix-O0-clang", PLAIN, SAME, setup, mix_O0, mix_clang, "a hash, gcc -O0 vs clang -O2"},
    {"join-O0-Os", PLAIN, SAME, setup, join_O0, join_Os, "union-find, -O0 vs -Os"},
    {"filter-O1-O3", PLAIN, SAME, setup, filter_O1, filter_O3, "a signal filter, -O1 vs -O3"},
    {"radix-O0-O2", PLAIN, SAME, setup, radix_O0, radix_O2, "radix sort, -O0 vs -O2"},
    {"radix-Os-clang", PLAIN, SAME, setup, radix_Os, radix_clang,
     "radix sort, gcc -Os vs clang -O2"},
    {0},
};
