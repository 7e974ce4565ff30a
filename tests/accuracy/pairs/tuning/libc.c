/* The C library: searching, converting, matching and mathematics. */
#define _GNU_SOURCE
#include "../pairs.h"

#include <fnmatch.h>
#include <math.h>
#include <regex.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 10000, NUMERAL_ROOM = 16, TEXT_BYTES = 100000 };
static char *words[COUNT], *sorted[COUNT], numerals[COUNT][NUMERAL_ROOM];
static uint32_t *numbers;
static regex_t pattern;

static void setup(void)
{
    numbers = random_words(COUNT, 1000000);
    char *rest = random_text(TEXT_BYTES);
    for (size_t i = 0; i < COUNT; i++) {
        words[i] = strsep(&rest, " \n");
        snprintf(numerals[i], NUMERAL_ROOM, "%g", numbers[i] / 16.0);
    }
    regcomp(&pattern, "e.*t", REG_NOSUB);
}

/* Defines a variant that adds up an expression of i. */
#define SUM(name, count, expression)         \
    static uint64_t name(void)               \
    {                                        \
        double sum = 0;                      \
        for (size_t i = 0; i < (count); i++) \
            sum += (expression);             \
        return (uint64_t)(int64_t)sum;       \
    }

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static uint64_t sort_words(void)
{
    qsort(memcpy(sorted, words, sizeof words), COUNT, sizeof *sorted, compare_words);
    return strlen(sorted[COUNT / 2]);
}

static void keep(void *word)
{
    (void)word;
}

static uint64_t tree_of_words(void)
{
    void *root = NULL;
    uint64_t fresh = 0;
    for (size_t i = 0; i < COUNT; i++)
        fresh += *(void **)tsearch(&words[i], &root, compare_words) == &words[i];
    tdestroy(root, keep);
    return fresh;
}

static double scanned(const char *numeral)
{
    double value = 0;
    return sscanf(numeral, "%lf", &value) == 1 ? value : 0;
}

static char line[64];

SUM(by_strtod, COUNT, strtod(numerals[i], NULL))
SUM(by_sscanf, COUNT, scanned(numerals[i]))
SUM(print_integers, COUNT, snprintf(line, sizeof line, "%s %u", words[i], numbers[i]))
SUM(print_reals, COUNT, snprintf(line, sizeof line, "%.3f", numbers[i] / 7.0))
SUM(by_regexec, COUNT, regexec(&pattern, words[i], 0, NULL, 0) == 0)
SUM(by_fnmatch, COUNT, fnmatch("*e*t*", words[i], 0) == 0)
SUM(sines, COUNT, sin(numbers[i] * 1e-5) + cos(numbers[i] * 3e-6))
SUM(powers, COUNT, pow(numbers[i], 0.37) + log(numbers[i] + 1.0))

const struct pair libc_pairs[] = {
    {"qsort-tsearch", PLAIN, DIFFERENT, setup, sort_words, tree_of_words,
     "ordering words with qsort vs tsearch"},
    {"strtod-sscanf", PLAIN, SAME, setup, by_strtod, by_sscanf, "strtod vs sscanf"},
    {"printf-real", PLAIN, DIFFERENT, setup, print_integers, print_reals,
     "printing words and integers vs reals"},
    {"regexec-fnmatch", PLAIN, SAME, setup, by_regexec, by_fnmatch, "regexec vs fnmatch"},
    {"sin-pow", PLAIN, DIFFERENT, setup, sines, powers, "sin and cos vs pow and log"},
    {0},
};
