/* Loose equality and edit distance between words. */
#include "cli/util/spelling.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_WORD = 63 };

static int fold(char letter)
{
    return letter == '_' ? '-' : tolower((unsigned char)letter);
}

bool spelling_equal(const char *a, const char *b)
{
    for (; *a && fold(*a) == fold(*b); a++)
        b++;
    return *a == *b;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t m, const char *b, size_t n)
{
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= m; i++)
        for (size_t j = 0; j <= n; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0)
                best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                           cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    return cost[m][n];
}

void nearest_offer(Nearest *nearest, const char *candidate)
{
    size_t m = strlen(nearest->word), n = strlen(candidate);
    if (m > LONGEST_WORD || n > LONGEST_WORD)
        return;
    size_t distance = edit_distance(nearest->word, m, candidate, n);
    /* An abbreviation is near, however much it leaves off. */
    if (m >= 3 && strcasestr(candidate, nearest->word))
        distance = MIN(distance, 2);
    if (distance <= MAX(m, n) / 2 && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

const char *nearest_of(const char *word, const char *const *candidates)
{
    Nearest nearest = {.word = word};
    for (; *candidates; candidates++)
        nearest_offer(&nearest, *candidates);
    return nearest.best;
}
