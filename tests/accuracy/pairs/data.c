/* The seeded data that pairs work on. */
#define _GNU_SOURCE
#include "pairs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static uint64_t random_state;

void random_restart(void)
{
    random_state = 0x5eed5eed5eed5eedu;
}

void fail(const char *what)
{
    perror(what);
    exit(1);
}

void *map_pages(size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        fail("mmap");
    madvise(pages, bytes, MADV_NOHUGEPAGE); /* A kernel without huge pages refuses: harmless. */
    return pages;
}

uint32_t random_below(uint32_t limit)
{
    random_state = random_state * 6364136223846793005u + 1;
    return (uint32_t)((random_state >> 32) * limit >> 32);
}

uint32_t *random_words(size_t count, uint32_t limit)
{
    uint32_t *words = map_pages(count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = random_below(limit);
    return words;
}

enum { VOCABULARY_BITS = 12, WORD_ROOM = 16 };

static void invent_word(char word[WORD_ROOM], size_t rank)
{
    static const char letters[] = "eeeeetttaaaooiinnsshrrdlcumwfgypbvk";
    size_t length = 2 + random_below(rank < 32 ? 3 : 9);
    for (size_t i = 0; i < length; i++)
        word[i] = letters[random_below(sizeof letters - 1)];
}

char *random_text(size_t bytes)
{
    char(*words)[WORD_ROOM] = map_pages(WORD_ROOM << VOCABULARY_BITS);
    char *text = map_pages(bytes + 2 * WORD_ROOM);
    for (size_t rank = 0; rank < 1 << VOCABULARY_BITS; rank++)
        invent_word(words[rank], rank);
    for (char *at = text; at < text + bytes;) {
        if (random_below(25) == 0)
            at += sprintf(at, "%u", random_below(100000));
        else
            at = stpcpy(at, words[random_below(2u << random_below(VOCABULARY_BITS))]);
        *at++ = random_below(12) ? ' ' : '\n';
    }
    text[bytes] = 0;
    return text;
}
