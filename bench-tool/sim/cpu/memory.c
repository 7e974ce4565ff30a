/* Times one miss. */
#include "sim/cpu/memory.h"

enum { LINES_PER_PAGE = PAGE_BYTES / LINE_BYTES, NEARBY_LINES = 2, TRAINED = 2 };

static const struct {
    uint32_t latency, per_line;
} levels[LEVEL_COUNT] = {{L2_LATENCY, L2_LINE}, {L3_LATENCY, L3_LINE}, {RAM_LATENCY, RAM_LINE}};

void memory_init(Memory *memory, Pool *pool)
{
    cache_init(&memory->l2, pool, (Geometry){L2_BYTES, L2_WAYS, LINE_BYTES});
    cache_init(&memory->l3, pool, (Geometry){L3_BYTES, L3_WAYS, LINE_BYTES});
    cache_init(&memory->tlb1, pool, (Geometry){TLB1_PAGES, TLB_WAYS, 1});
    cache_init(&memory->tlb2, pool, (Geometry){TLB2_PAGES, TLB_WAYS, 1});
}

static bool misses(Cache *cache, Pool *pool, uint64_t line)
{
    return *cache_set(cache, line) != line + 1 && cache_touch(cache, pool, line);
}

/* The outer caches see physical addresses, so strides of many pages do not meet in one set. */
static uint64_t physical(uint64_t line)
{
    uint64_t page = line / LINES_PER_PAGE;
    return line ^ (page >> 5 ^ page >> 10 ^ page >> 15) * LINES_PER_PAGE;
}

void memory_expect(const Memory *memory, uint64_t line)
{
    __builtin_prefetch(cache_set(&memory->l2, physical(line)));
    __builtin_prefetch(cache_set(&memory->l3, physical(line)));
    __builtin_prefetch(cache_set(&memory->l3, physical(line)) + L3_WAYS / 2);
}

static Level find(Memory *memory, Pool *pool, uint64_t line)
{
    line = physical(line);
    if (!misses(&memory->l2, pool, line))
        return LEVEL_L2;
    return misses(&memory->l3, pool, line) ? LEVEL_RAM : LEVEL_L3;
}

static Ticks translation_time(Memory *memory, Pool *pool, uint64_t page)
{
    if (!misses(&memory->tlb1, pool, page))
        return 0;
    return misses(&memory->tlb2, pool, page) ? PAGE_WALK : TLB2_LATENCY;
}

static bool keeps_stride(Tracker *tracker, uint64_t line, int32_t longest, int32_t tolerance)
{
    int32_t stride = (int32_t)((uint32_t)line - tracker->line);
    bool near = stride >= -longest && stride <= longest;
    bool same = near && stride * tracker->stride > 0 && stride - tracker->stride <= tolerance &&
                tracker->stride - stride <= tolerance;
    tracker->repeats = same ? tracker->repeats + (tracker->repeats < TRAINED) : 0;
    tracker->line = (uint32_t)line;
    tracker->stride = (int16_t)(near ? stride : 0);
    return tracker->repeats == TRAINED;
}

/* One prefetcher follows each instruction's stride, and one a run of lines within a page. */
static bool foreseen(Memory *memory, const Request *request)
{
    Tracker *own = &memory->by_instruction[request->instruction % STRIDE_TRACKERS];
    if (request->node != 0)
        return keeps_stride(own, request->node + (UINT32_C(1) << 31), PREFETCH_STRIDE_NODES, 0);
    Tracker *page = &memory->by_page[request->line / LINES_PER_PAGE % PAGE_TRACKERS];
    bool strided = keeps_stride(own, request->line, PREFETCH_STRIDE_LINES, 1);
    return keeps_stride(page, request->line, NEARBY_LINES, 1) || strided;
}

Reply memory_get_data(Memory *memory, Traffic *traffic, Pool *pool, const Request *request)
{
    Level level = find(memory, pool, request->line);
    Ticks sent = request->issue + translation_time(memory, pool, request->line / LINES_PER_PAGE);

    /* Requests come in program order, not in order of time, so a link is booked from dispatch. */
    Ticks *link = &traffic->links[level];
    *link = later(*link, request->dispatch) + levels[level].per_line;
    if (foreseen(memory, request))
        return (Reply){later(request->issue, *link), later(sent, *link)};

    Ticks *buffer = &traffic->buffers[traffic->next_buffer++ % MISSES_IN_FLIGHT];
    sent = later(sent, *buffer);
    *buffer = later(sent + levels[level].latency, *link);
    return (Reply){sent, *buffer};
}

Ticks memory_get_code(Memory *memory, Pool *pool, uint64_t line)
{
    Level level = find(memory, pool, line);
    bool follows = line - memory->last_code_miss <= NEARBY_LINES;
    memory->last_code_miss = line;
    if (follows)
        return later(levels[level].per_line, NEXT_CODE_LINE);
    return level == LEVEL_L2 ? CODE_FROM_L2 : levels[level].latency;
}
