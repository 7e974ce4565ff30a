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

static ALWAYS_INLINE __m256i choose(__m256i otherwise, __m256i value, __m256i sign)
{
    return _mm256_castpd_si256(_mm256_blendv_pd(
        _mm256_castsi256_pd(otherwise), _mm256_castsi256_pd(value), _mm256_castsi256_pd(sign)));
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
        store(set + 4 * i, choose(old[i], shifted, load(moves + 4 * i)));
        carried = rotated;
    }
    *miss = !found;
    return true;
}

static ALWAYS_INLINE bool try_touch(Cache cache, uint64_t line, bool *miss)
{
    if (cache.ways == 8)
        return try_touch_set(cache, line, 8, miss);
    return cache.ways == 16 && try_touch_set(cache, line, 16, miss);
}

static ALWAYS_INLINE __m256i all(uint64_t word)
{
    return _mm256_set1_epi64x((int64_t)word);
}

/* word_of(), four at a time. */
static inline void find_words(const Entry *entries, size_t count, uint64_t time, uint64_t *words)
{
    const __m256i extents = _mm256_setr_epi8(0, 1, 3, 7, 15, 31, 63, 127, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                                             1, 3, 7, 15, 31, 63, 127, 0, 0, 0, 0, 0, 0, 0, 0);
    _Static_assert(RESIDENT_SLOT_BITS == 13, "the shifts below follow resident_word()");
    /* The inversion of the upper bits is done together with the time. */
    __m256i stamps =
        _mm256_slli_epi64(all(time) + _mm256_setr_epi64x(0, 1, 2, 3), RESIDENT_TIME_SHIFT) |
        all(RESIDENT_LINE_MASK & ~UINT64_C(0xffff));
    size_t at = 0;
    for (; at + 4 <= count; at += 4) {
        __m256i entry = load(entries + at);
        __m256i fetch = _mm256_cmpgt_epi64(_mm256_setzero_si256(), entry);
        __m256i address = entry & choose(all(ENTRY_ADDRESS_MASK), all(UINT32_MAX), fetch);
        __m256i upper = _mm256_srli_epi64(address, 3) & all(~UINT64_C(0xffff));
        __m256i mixed = address ^ (_mm256_srli_epi64(address ^ _mm256_srli_epi64(address, 7), 7) &
                                   all(127 << 12));
        __m256i slot =
            _mm256_srli_epi64(mixed, RESIDENT_LINE_BITS) & all((1 << RESIDENT_SLOT_BITS) - 1);

        /* Bit 6 of each: the access runs past its line; the entry is a note. */
        __m256i extent =
            _mm256_shuffle_epi8(extents, _mm256_srli_epi64(entry, ENTRY_SIZE_SHIFT) & all(7));
        __m256i unusual = ((entry & all(63)) + extent) | _mm256_srli_epi64(entry, 62 - 6);
        __m256i flags = _mm256_slli_epi64(unusual & all(64), RESIDENT_UNUSUAL_BIT - 6) |
                        (fetch & all(1 << RESIDENT_SLOT_BITS));
        store(words + at, (upper | slot | flags) ^ stamps);
        stamps = _mm256_add_epi64(stamps, all(UINT64_C(4) << RESIDENT_TIME_SHIFT));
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
