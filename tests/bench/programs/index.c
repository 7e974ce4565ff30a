/* A program as users have them: symbols, regions and much allocation. It indexes made-up words. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/benchgrind.h>

enum { WORDS = 40000, BUCKETS = 8192 };

typedef struct Word {
    struct Word *next;
    char *text;
    unsigned *places, count;
} Word;

static Word *buckets[BUCKETS], *sorted[WORDS];
static unsigned seed = 1;

static void *checked(void *block)
{
    if (!block)
        abort();
    return block;
}

static char *next_word(void)
{
    seed = seed * 1664525 + 1013904223;
    unsigned number = (seed >> 8) % 20000;
    size_t length = 3 + number % 9;
    char *text = checked(malloc(length + 1));
    for (size_t i = 0; i < length; i++, number = number * 31 + (number >> 3))
        text[i] = (char)('a' + number % 26);
    text[length] = '\0';
    return text;
}

static void add(char *text, unsigned place)
{
    unsigned hash = 0;
    for (const char *at = text; *at; at++)
        hash = hash * 33 + (unsigned char)*at;
    Word **link = &buckets[hash % BUCKETS];
    while (*link && strcmp((*link)->text, text) != 0)
        link = &(*link)->next;
    if (*link) {
        free(text);
    } else {
        *link = checked(calloc(1, sizeof **link));
        (*link)->text = text;
    }
    Word *word = *link;
    word->places = checked(realloc(word->places, (word->count + 1) * sizeof *word->places));
    word->places[word->count++] = place;
}

static int compare(const void *a, const void *b)
{
    return strcmp((*(Word *const *)a)->text, (*(Word *const *)b)->text);
}

static size_t sort_words(void)
{
    size_t count = 0;
    for (int i = 0; i < BUCKETS; i++)
        for (Word *word = buckets[i]; word; word = word->next)
            sorted[count++] = word;
    qsort(sorted, count, sizeof(Word *), compare);
    return count;
}

static void release(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(sorted[i]->text);
        free(sorted[i]->places);
        free(sorted[i]);
    }
    memset(buckets, 0, sizeof buckets);
}

int main(int argc, char **argv)
{
    size_t count = 0;
    for (long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1; rounds > 0; rounds--) {
        BENCHGRIND_START("index");
        for (unsigned place = 0; place < WORDS; place++)
            add(next_word(), place);
        BENCHGRIND_OPS(WORDS);
        BENCHGRIND_STOP();

        BENCHGRIND_START("sort");
        count = sort_words();
        BENCHGRIND_STOP();

        BENCHGRIND_START("release");
        release(count);
        BENCHGRIND_STOP();
    }
    printf("%zu\n", count);
    return 0;
}
