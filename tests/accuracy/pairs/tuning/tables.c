/* Everyday code on which the model's parameters were chosen. It shares no library with the
 * held-out pairs but the C library. */
#include "../pairs.h"

extern const struct pair codec_pairs[], lua_pairs[], libc_pairs[], large_pairs[], loop_pairs[];

const struct pair *const pair_tables[] = {codec_pairs, lua_pairs,  libc_pairs,
                                          large_pairs, loop_pairs, NULL};
