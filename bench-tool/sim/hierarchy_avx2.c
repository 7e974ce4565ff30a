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

#define ALWAYS_INLINE __attribute__((always_inline)) inline

static ALWAYS_INLINE __m256i load(const void *words)
{
    return _mm256_loadu_si256((const __m256i *)words);
}

static ALWAYS_INLINE void store(void *words, __m256i value)
{
    _mm256_storeu_si256((__m256i *)words, value);
}

static ALWAYS_INLINE __m256i choose(__m256i otherwise, __m256i value, __m256i sign)
{
    return _mm256_castpd_si256(_mm256_blendv_pd(
        _mm256_castsi256_pd(otherwise), _mm256_castsi256_pd(value), _mm256_castsi256_pd(sign)));
}

/* Read from 15 - n on, this says which ways move down when way n goes to the front. */
static const int64_t ways_that_move[32] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                           -1, -1, -1, -1, -1, -1, -1, -1};

/* Searches a set and moves the line to its front without a branch, four ways to a vector. */
static ALWAYS_INLINE bool touch_set(Cache *cache, Pool *pool, uint64_t line, unsigned ways)
{
    uint64_t *set = cache->tags + (line & cache->set_mask) * ways;
    __m256i tag = _mm256_set1_epi64x((int64_t)(line + 1)), old[4];
    unsigned found = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < ways / 4; i++) {
        old[i] = load(set + 4 * i);
        __m256d equal = _mm256_castsi256_pd(_mm256_cmpeq_epi64(old[i], tag));
        found |= (unsigned)_mm256_movemask_pd(equal) << 4 * i;
    }
    if (cache->set_mask != cache->full_set_mask &&
        __builtin_expect((set[ways - 1] != 0) & !found, 0))
        return cache_touch(cache, pool, line);

    const int64_t *moves = ways_that_move + 15 - __builtin_ctz(found | 1u << (ways - 1));
    __m256i carried = tag;
#pragma GCC unroll 4
    for (unsigned i = 0; i < ways / 4; i++) {
        __m256i rotated = _mm256_permute4x64_epi64(old[i], _MM_SHUFFLE(2, 1, 0, 3));
        __m256i shifted = _mm256_blend_epi32(rotated, carried, 3);
        store(set + 4 * i, choose(old[i], shifted, load(moves + 4 * i)));
        carried = rotated;
    }
    return !found;
}

static ALWAYS_INLINE bool touch(Cache *cache, Pool *pool, uint64_t line)
{
    if (cache->ways == 8)
        return touch_set(cache, pool, line, 8);
    if (cache->ways == 16)
        return touch_set(cache, pool, line, 16);
    return cache_touch(cache, pool, line);
}

enum { GROUP = 8 };

/* Finds the lines and slots of four entries. A lane of the result is not 0 if its entry straddles.
 */
static ALWAYS_INLINE __m256i locate(const Entry *entries, const Filter *filter, uint64_t *lines,
                                    uint64_t *slots)
{
    const __m256i line_bits = _mm256_set1_epi64x(filter->line_bits[0]);
    __m256i entry = load(entries);
    __m256i fetch = _mm256_cmpgt_epi64(_mm256_setzero_si256(), entry);
    __m256i address =
        _mm256_andnot_si256(_mm256_slli_epi64(fetch, 32),
                            entry & _mm256_set1_epi64x(ENTRY_ADDRESS_MASK | ENTRY_NOTE_BIT));
    __m256i line = _mm256_srlv_epi64(address, line_bits);
    store(lines, line);
    store(slots, (line & _mm256_set1_epi64x(filter->slot_mask)) |
                     (fetch & _mm256_set1_epi64x(RECENT_SLOTS)));
    __m256i extent = _mm256_srli_epi64(entry, ENTRY_SIZE_SHIFT) & _mm256_set1_epi64x(127);
    return (address + extent) ^ address;
}

static inline size_t sift(Recent *recent, const Filter *shared_filter, const Chunk *chunk,
                          uint16_t *kept)
{
    const Filter filter = *shared_filter;
    const Entry *entries = chunk->entries;
    const size_t end = chunk->count;
    const __m256i above_offset = _mm256_set1_epi64x(-(INT64_C(1) << filter.line_bits[0]));
    size_t at = 0, count = 0;
    for (; at + GROUP <= end && filter.line_bits[0] == filter.line_bits[1]; at += GROUP) {
        uint64_t lines[GROUP], slots[GROUP];
        __m256i changed = locate(entries + at, &filter, lines, slots) |
                          locate(entries + at + 4, &filter, lines + 4, slots + 4);
        if (__builtin_expect(!_mm256_testz_si256(changed, above_offset), 0)) {
            count = sift_range(recent, &filter, entries, at, at + GROUP, kept, count);
            continue;
        }
        /* Reloading the lanes is cheaper than the extractions that the compiler would choose. */
        __asm__("" : "+m"(lines), "+m"(slots));
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++) {
            uint64_t *slot = &recent->lines[slots[i]], line = lines[i];
            kept[count] = (uint16_t)(at + i);
            count += *slot != line;
            *slot = line;
        }
    }
    return sift_range(recent, &filter, entries, at, end, kept, count);
}

size_t hierarchy_run_avx2(Hierarchy *caches, Recent *recent, Pool *pool, const Chunk *chunk,
                          Miss misses[CHUNK_ENTRIES])
{
    return run_passes(caches, recent, pool, chunk, misses);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
