/* Matches what users type against the right spellings. */
#ifndef BG_CLI_SPELLING_H
#define BG_CLI_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* Equal but for letter case, and `-` for `_`. */
bool spelling_equal(const char *a, const char *b);

/* Finds the candidate nearest to a word: start it as {.word = …}, offer each, read `best`. */
typedef struct {
    const char *word;
    const char *best; /* NULL while nothing is near */
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);

/* The nearest of a list that ends with NULL, or NULL. */
const char *nearest_of(const char *word, const char *const *candidates);

#endif
