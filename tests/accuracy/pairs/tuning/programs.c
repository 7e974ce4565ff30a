/* Ordinary code for compilers to differ on. BUILD names this build's table. */
#include "programs.h"

#include <string.h>

#ifndef BUILD
#define BUILD gcc_O2
#endif

enum { BOARD = 8 };

static unsigned place_queens(int *columns, int row)
{
    unsigned count = row == BOARD;
    for (int column = 0; row < BOARD && column < BOARD; column++) {
        int other = 0;
        while (other < row && columns[other] != column && columns[other] - column != row - other &&
               column - columns[other] != row - other)
            other++;
        columns[row] = column;
        if (other == row)
            count += place_queens(columns, row + 1);
    }
    return count;
}

static uint64_t queens(const uint32_t *words)
{
    int columns[BOARD];
    return place_queens(columns, 0) + words[0];
}

static uint64_t mix(const uint32_t *words)
{
    uint32_t a = 1, b = 2, c = 3, d = 4;
    for (int i = 0; i < 4 * WORD_COUNT; i++) {
        uint32_t sum = a + ((b & c) | (~b & d)) + words[i % WORD_COUNT];
        a = d, d = c, c = b;
        b += sum << 7 | sum >> 25;
    }
    return a ^ b ^ c ^ d;
}

static uint32_t root_of(uint32_t *parents, uint32_t at)
{
    while (parents[at] != at)
        at = parents[at] = parents[parents[at]];
    return at;
}

static uint64_t join_sets(const uint32_t *words)
{
    static uint32_t parents[WORD_COUNT];
    for (uint32_t i = 0; i < WORD_COUNT; i++)
        parents[i] = i;
    for (int i = 0; i < WORD_COUNT; i++) {
        uint32_t other = root_of(parents, words[i] >> 17);
        parents[root_of(parents, words[i] % WORD_COUNT)] = other;
    }
    return root_of(parents, 0);
}

static uint64_t filter(const uint32_t *words)
{
    enum { TAPS = 8 };
    static float samples[WORD_COUNT], smooth[WORD_COUNT];
    for (int i = 0; i < WORD_COUNT; i++)
        samples[i] = (float)(int)(words[i] & 1023);
    for (int tap = 0; tap < TAPS; tap++)
        for (int i = 0; i < WORD_COUNT - TAPS; i++)
            smooth[i] = (tap ? smooth[i] : 0) + samples[i + tap] * (float)tap;
    return (uint64_t)smooth[99];
}

static uint64_t radix_sort(const uint32_t *words)
{
    static uint32_t buffers[2][WORD_COUNT];
    memcpy(buffers[0], words, sizeof buffers[0]);
    for (int digit = 0; digit < 4; digit++) {
        const uint32_t *from = buffers[digit & 1];
        uint32_t starts[257] = {0};
        for (int i = 0; i < WORD_COUNT; i++)
            starts[(from[i] >> 8 * digit & 255) + 1]++;
        for (int i = 0; i < 256; i++)
            starts[i + 1] += starts[i];
        for (int i = 0; i < WORD_COUNT; i++)
            buffers[~digit & 1][starts[from[i] >> 8 * digit & 255]++] = from[i];
    }
    return buffers[0][99];
}

const struct programs BUILD = {queens, mix, join_sets, filter, radix_sort};
