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

enum { GROUP = 8, GROUPS = CHUNK_ENTRIES / GROUP };

/* What the filter needs of a chunk's entries. A group's slots are the bytes of one word. */
typedef struct {
    uint64_t lines[CHUNK_ENTRIES];
    uint64_t slots[GROUPS + 1];
    Marks fetches, notes;
    bool straddles[GROUPS];
} Located;

static ALWAYS_INLINE unsigned signs(__m256i low, __m256i high)
{
    return (unsigned)(_mm256_movemask_pd(_mm256_castsi256_pd(low)) |
                      _mm256_movemask_pd(_mm256_castsi256_pd(high)) << 4);
}

/* The low or the high half of each of eight words, in the order 0 1 4 5 2 3 6 7. */
#define HALVES(low, high, which)                                                            \
    _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(low), _mm256_castsi256_ps(high), \
                                          (which) ? 0xdd : 0x88))

static ALWAYS_INLINE __m256i lines_of(__m256i entries, __m128i line_bits)
{
    __m256i site = _mm256_slli_epi64(_mm256_cmpgt_epi64(_mm256_setzero_si256(), entries), 32);
    __m256i address = entries & _mm256_set1_epi64x(ENTRY_ADDRESS_MASK | ENTRY_NOTE_BIT);
    return _mm256_srl_epi64(_mm256_andnot_si256(site, address), line_bits);
}

static void locate(const Entry *entries, size_t groups, Filter filter, Located *located)
{
    const __m128i line_bits = _mm_cvtsi32_si128((int)filter.line_bits[0]);
    const __m256i above_offset = _mm256_set1_epi32(-(1 << filter.line_bits[0]));
    const __m256i gather_bytes = _mm256_setr_epi8(0, 4, -1, -1, 8, 12, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0,
                                                  -1, -1, 0, 4, -1, -1, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0);
    for (size_t group = 0; group < groups; group++, entries += GROUP) {
        __m256i low = load(entries), high = load(entries + 4);
        store(located->lines + group * GROUP, lines_of(low, line_bits));
        store(located->lines + group * GROUP + 4, lines_of(high, line_bits));
        located->fetches.bytes[group] = (uint8_t)signs(low, high);
        located->notes.bytes[group] = (uint8_t)signs(low + low, high + high);

        __m256i address = HALVES(low, high, 0), tag = HALVES(low, high, 1);
        __m256i extent = _mm256_srli_epi32(tag, ENTRY_SIZE_SHIFT - 32) & _mm256_set1_epi32(127);
        located->straddles[group] = !_mm256_testz_si256(_mm256_add_epi32(address, extent) ^ address, above_offset);
        __m256i slot = (_mm256_srl_epi32(address, line_bits) & _mm256_set1_epi32((int)filter.slot_mask)) |
                       (_mm256_srai_epi32(tag, 31) & _mm256_set1_epi32(RECENT_SLOTS));
        slot = _mm256_shuffle_epi8(slot, gather_bytes);
        _mm_storel_epi64((__m128i *)&located->slots[group],
                         _mm256_castsi256_si128(slot) | _mm256_extracti128_si256(slot, 1));
    }
    located->slots[groups] = 0;
}

static inline void sift(Recent *recent, const Filter *filter, const Chunk *chunk, Marks kept[2])
{
    const size_t groups = filter->line_bits[0] == filter->line_bits[1] ? chunk->count / 32 * 4 : 0;
    Located located;
    uint8_t changes[CHUNK_ENTRIES];
    locate(chunk->entries, groups, *filter, &located);

    uint64_t next_slots = located.slots[0];
    for (size_t group = 0; group < groups; group++) {
        const size_t first = group * GROUP;
        uint64_t slots = next_slots;
        next_slots = located.slots[group + 1];
        if (__builtin_expect(located.straddles[group], 0)) {
            for (size_t at = first; at < first + GROUP; at++)
                changes[at] = sift_one(recent, filter, chunk->entries[at]);
            continue;
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++, slots >>= 8) {
            uint64_t *slot = &recent->lines[(uint8_t)slots], line = located.lines[first + i];
            /* Volatile, or the compiler packs the eight bytes into a word at twice the cost. */
            *(volatile uint8_t *)&changes[first + i] = *slot != line;
            *slot = line;
        }
    }

    for (size_t group = 0; group < groups; group += 4) {
        uint32_t changed = (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi32(load(changes + group * GROUP), 7));
        uint32_t fetches, notes;
        __builtin_memcpy(&fetches, located.fetches.bytes + group, sizeof fetches);
        __builtin_memcpy(&notes, located.notes.bytes + group, sizeof notes);
        __builtin_memcpy(kept[0].bytes + group, &(uint32_t){changed & ~fetches & ~notes}, 4);
        __builtin_memcpy(kept[1].bytes + group, &(uint32_t){changed & fetches}, 4);
    }
    sift_from(groups * GROUP, recent, filter, chunk, kept);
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
