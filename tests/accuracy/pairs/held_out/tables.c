/* Pairs from real libraries and compilers. No parameter or mechanism is chosen by these. */
#include "../pairs.h"

extern const struct pair compression_pairs[], sqlite_pairs[], regex_pairs[], container_pairs[],
    compiler_pairs[];

const struct pair *const pair_tables[] = {compression_pairs, sqlite_pairs,   regex_pairs,
                                          container_pairs,   compiler_pairs, NULL};
