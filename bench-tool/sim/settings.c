/* Parses and checks geometries, cycle weights and shards. */
#include "sim/settings.h"

#include <stddef.h>

static const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* Exactly `count` whole numbers between separators. Huge ones saturate, to be refused later. */
static bool parse_numbers(const char *text, char separator, uint64_t *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        const char *digits = text = skip_blanks(text);
        for (numbers[i] = 0; *text >= '0' && *text <= '9'; text++)
            if (numbers[i] <= UINT32_MAX)
                numbers[i] = numbers[i] * 10 + (uint64_t)(*text - '0');
        if (text == digits)
            return false;
        text = skip_blanks(text);
        if (*text++ != (i + 1 < count ? separator : '\0'))
            return false;
    }
    return true;
}

static bool is_power_of_two(uint64_t n)
{
    return n != 0 && (n & (n - 1)) == 0;
}

const char *geometry_parse(const char *text, Geometry *geometry)
{
    uint64_t numbers[3];
    if (!parse_numbers(text, ',', numbers, 3))
        return "expected SIZE,WAYS,LINE as whole numbers, such as 32768,8,64";
    uint64_t size = numbers[0], ways = numbers[1], line = numbers[2];
    if (line != 32 && line != 64 && line != 128)
        return "the line must be 32, 64 or 128 bytes";
    if (ways < 1 || ways > 1024)
        return "the ways must be from 1 to 1024";
    if (size > 1u << 30)
        return "the size must be at most 1073741824 bytes";
    if (size % (ways * line) != 0 || !is_power_of_two(size / (ways * line)))
        return "the number of sets, SIZE / (WAYS * LINE), must be a power of two";
    if (size == line)
        return "the cache must hold at least two lines";
    *geometry = (Geometry){(uint32_t)size, (uint32_t)ways, (uint32_t)line};
    return NULL;
}

const char *cycle_weights_parse(const char *text, CycleWeights *weights)
{
    uint64_t numbers[4];
    if (!parse_numbers(text, ',', numbers, 4))
        return "expected L1,LL,RAM,BUS as whole numbers, such as 1,5,35,20";
    for (int i = 0; i < 4; i++)
        if (numbers[i] > 100000)
            return "a weight must be at most 100000";
    if ((numbers[0] | numbers[1] | numbers[2] | numbers[3]) == 0)
        return "at least one weight must be above 0, or every estimate would be 0";
    *weights = (CycleWeights){numbers[0], numbers[1], numbers[2], numbers[3]};
    return NULL;
}

const char *shard_parse(const char *text, Shard *shard)
{
    uint64_t numbers[2];
    if (!parse_numbers(text, '/', numbers, 2))
        return "expected K/N as whole numbers, such as 2/4";
    if (numbers[1] < 1 || numbers[1] > 10000)
        return "N must be from 1 to 10000";
    if (numbers[0] < 1 || numbers[0] > numbers[1])
        return "K must be from 1 to N";
    *shard = (Shard){(uint32_t)numbers[0], (uint32_t)numbers[1]};
    return NULL;
}

/* Shards of different releases are merged, so this hash must never change. */
bool shard_holds(Shard shard, const char *name)
{
    uint32_t hash = 2166136261u;
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * 16777619u;
    return hash % shard.count + 1 == shard.index;
}
