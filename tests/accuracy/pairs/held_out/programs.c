/* Ordinary code for compilers to differ on. BUILD names this build's table. */
#include "programs.h"

#include <string.h>

#ifndef BUILD
#define BUILD gcc_O2
#endif

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static uint64_t edit_distance(const char *text)
{
    enum { LENGTH = 500 };
    unsigned row[LENGTH + 1];
    for (unsigned j = 0; j <= LENGTH; j++)
        row[j] = j;
    for (unsigned i = 1; i <= LENGTH; i++) {
        unsigned diagonal = row[0]++;
        for (unsigned j = 1; j <= LENGTH; j++) {
            unsigned replace = diagonal + (text[i] != text[LENGTH + j]);
            diagonal = row[j];
            row[j] = least(replace, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[LENGTH];
}

static int is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static uint64_t tokenise(const char *text)
{
    unsigned buckets[256] = {0};
    uint64_t sum = 0;
    while (*text) {
        unsigned value = 0;
        if (is_digit(*text)) {
            while (is_digit(*text))
                value = 10 * value + (*text++ - '0');
            sum += value;
        } else if (*text >= 'a') {
            while (*text >= 'a')
                value = 31 * value + *text++;
            sum += buckets[value % 251]++;
        } else {
            sum += *text++ == '\n';
        }
    }
    return sum;
}

static uint64_t blur(const char *text)
{
    enum { WIDTH = 322, HEIGHT = PROGRAM_TEXT_BYTES / WIDTH };
    static unsigned char blurred[HEIGHT][WIDTH];
    const unsigned char(*image)[WIDTH] = (const void *)text;
    for (int y = 1; y < HEIGHT - 1; y++)
        for (int x = 1; x < WIDTH - 1; x++) {
            unsigned sum = 0;
            for (int dy = -1; dy <= 1; dy++)
                sum += image[y + dy][x - 1] + 2 * image[y + dy][x] + image[y + dy][x + 1];
            blurred[y][x] = sum / 12;
        }
    return blurred[HEIGHT / 2][WIDTH / 2];
}

static uint64_t flood(const char *text)
{
    static const int steps[] = {1, -1, GRID, -GRID};
    static int distance[GRID * GRID], queue[GRID * GRID];
    int head = 0, tail = 0;
    uint64_t sum = 0;
    memset(distance, 0, sizeof distance);
    queue[tail++] = GRID * GRID / 2;
    distance[queue[0]] = 1;
    while (head < tail) {
        int cell = queue[head++];
        for (int i = 0; i < 4; i++) {
            int next = cell + steps[i];
            if (next < 0 || next >= GRID * GRID || text[next] == ' ' || distance[next])
                continue;
            sum += distance[next] = distance[cell] + 1;
            queue[tail++] = next;
        }
    }
    return sum;
}

static uint64_t orbit(const char *text)
{
    enum { BODIES = 24, STEPS = 150 };
    double place[BODIES][3], speed[BODIES][3] = {{0}};
    for (int i = 0; i < 3 * BODIES; i++)
        place[i / 3][i % 3] = text[i];
    for (int step = 0; step < STEPS; step++)
        for (int i = 0; i < BODIES; i++) {
            for (int j = 0; j < BODIES; j++) {
                double gap[3], square = 1;
                for (int k = 0; k < 3; k++) {
                    gap[k] = place[j][k] - place[i][k];
                    square += gap[k] * gap[k];
                }
                double pull = 0.01 / square;
                for (int k = 0; k < 3; k++)
                    speed[i][k] += pull * gap[k];
            }
            for (int k = 0; k < 3; k++)
                place[i][k] += speed[i][k];
        }
    return (uint64_t)(int64_t)place[0][0];
}

const struct programs BUILD = {edit_distance, tokenise, blur, flood, orbit};
