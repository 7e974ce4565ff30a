/* Small kernels, most of them built so that instruction counts mislead. */
#include "../pairs.h"

extern const struct pair algorithm_pairs[], memory_pairs[], branch_pairs[], execution_pairs[],
    system_pairs[];

const struct pair *const pair_tables[] = {algorithm_pairs, memory_pairs, branch_pairs,
                                          execution_pairs, system_pairs, NULL};
