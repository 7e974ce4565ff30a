/* The cache hierarchy with AVX2. */
#include "sim/hierarchy.h"

#ifdef __x86_64__

/* The intrinsics' header would otherwise bring in libc, for an allocator. */
#define _MM_MALLOC_H_INCLUDED
#define __MM_MALLOC_H
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,bmi2")
#endif

#include "sim/hierarchy_passes.h"

static ALWAYS_INLINE __m256i load(const void *words)
{
    return _mm256_loadu_si256((const __m256i *)words);
}

static ALWAYS_INLINE void store(void *words, __m256i value)
{
    _mm256_storeu_si256((__m256i *)words, value);
}

/* Read from 15 - n on, this says which ways move down when way n goes to the front. */
static const int64_t ways_that_move[32] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                           -1, -1, -1, -1, -1, -1, -1, -1};

/* Searches a set and moves the line to its front without a branch, four ways to a vector. */
static ALWAYS_INLINE bool try_touch_set(Cache cache, uint64_t line, unsigned ways, bool *miss)
{
    uint64_t *set = cache.tags + (line & cache.set_mask) * ways;
    __m256i tag = _mm256_set1_epi64x((int64_t)(line + 1)), old[4];
    unsigned found = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < ways / 4; i++) {
        old[i] = load(set + 4 * i);
        __m256d equal = _mm256_castsi256_pd(_mm256_cmpeq_epi64(old[i], tag));
        found |= (unsigned)_mm256_movemask_pd(equal) << 4 * i;
    }
    if (cache.set_mask != cache.full_set_mask && __builtin_expect((set[ways - 1] != 0) & !found, 0))
        return false; /* it has to grow */

    const int64_t *moves = ways_that_move + 15 - __builtin_ctz(found | 1u << (ways - 1));
    __m256i carried = tag;
#pragma GCC unroll 4
    for (unsigned i = 0; i < ways / 4; i++) {
        __m256i rotated = _mm256_permute4x64_epi64(old[i], _MM_SHUFFLE(2, 1, 0, 3));
        __m256i shifted = _mm256_blend_epi32(rotated, carried, 3);
        store(set + 4 * i, _mm256_blendv_epi8(old[i], shifted, load(moves + 4 * i)));
        carried = rotated;
    }
    *miss = !found;
    return true;
}

static ALWAYS_INLINE bool try_touch(Cache cache, uint64_t line, bool *miss)
{
    if (__builtin_expect(cache.ways == 16, 1))
        return try_touch_set(cache, line, 16, miss);
    if (cache.ways == 8)
        return try_touch_set(cache, line, 8, miss);
    *miss = false;
    return cache_set(&cache, line)[0] == line + 1;
}

typedef uint32_t Halves __attribute__((vector_size(32)));

/* Half of each of eight entries, in the order 0 1 4 5 2 3 6 7, which unpacking undoes. */
#define HALVES(entries, which)                                           \
    ((Halves)_mm256_shuffle_ps(_mm256_castsi256_ps(load(entries)),       \
                               _mm256_castsi256_ps(load((entries) + 4)), \
                               _MM_SHUFFLE((which) + 2, which, (which) + 2, which)))

/* word_of(), eight at a time. */
static inline void find_words(const Entry *entries, size_t count, uint64_t time, uint64_t *words)
{
    _Static_assert(ENTRY_NOTE_BIT >> 48 == RESIDENT_UNUSUAL &&
                       ENTRY_FETCH_BIT >> 48 == RESIDENT_FETCH,
                   "an entry's top bits are its slot's flags");
    /* By size: added to the offset in a line, it carries into the flag if the access crosses. */
    const Halves reaches = (Halves){1, 2, 4, 8, 16, 32, 64, 128} + (RESIDENT_UNUSUAL - 65);
    Halves times = ((Halves){0, 1, 4, 5, 2, 3, 6, 7} + (uint32_t)time) << 16;
    size_t at = 0;
    for (; at + 8 <= count; at += 8, times += 8 << 16) {
        const Halves low = HALVES(entries + at, 0), high = HALVES(entries + at, 1),
                     top = high >> 16;
        __m256i fetch = _mm256_srai_epi32((__m256i)high, 31);
        __m256i tag = _mm256_blend_epi16((__m256i)(low | RESIDENT_IN_USE),
                                         _mm256_andnot_si256(fetch, (__m256i)high), 0x55);
        Halves reach = (Halves)_mm256_permutevar8x32_epi32((__m256i)reaches, (__m256i)top);
        Halves flags = (top | ((low & 63) + reach)) & (RESIDENT_UNUSUAL | RESIDENT_FETCH);
        Halves slot = (low ^ (low >> 8 & 0xff000)) >> RESIDENT_LINE_BITS & (RESIDENT_UNUSUAL - 1);
        __m256i upper = (__m256i)(times | flags | slot);
        store(words + at, _mm256_unpacklo_epi32(tag, upper));
        store(words + at + 4, _mm256_unpackhi_epi32(tag, upper));
    }
    for (; at < count; at++)
        words[at] = word_of(entries[at], time + at);
}

static ALWAYS_INLINE void replace_slot(uint16_t *slots, uint16_t old, uint16_t new)
{
    __m128i ways = _mm_load_si128((const __m128i *)slots);
    __m128i found = _mm_cmpeq_epi16(ways, _mm_set1_epi16((short)old));
    _mm_store_si128((__m128i *)slots, _mm_blendv_epi8(ways, _mm_set1_epi16((short)new), found));
}

size_t hierarchy_run_avx2(Hierarchy *caches, Resident *resident, Pool *pool, const Chunk *chunk,
                          Miss misses[CHUNK_ENTRIES])
{
    return run_passes(caches, resident, pool, chunk, misses);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
