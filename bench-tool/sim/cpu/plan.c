/* Finds a chunk's blocks, and takes its entries through the first level. */
#include "sim/cpu/plan.h"

/* Stands for the block of a fetch that begins none. */
static Block no_block;

/* A segment that a fault cut short has no description, so its instructions wait for nothing. */
static Block *remnant(const Segment *segment, Pool *pool)
{
    Block *block = pool_take(pool, sizeof *block);
    block->end = segment->address + 1;
    block->work = segment->work.instructions * TICKS_PER_CYCLE / WIDTH;
    return block;
}

static Block *find_block(const Simulator *simulator, uint32_t site)
{
    const Program *program = simulator->program;
    if (!program->sites[site].first)
        return &no_block;
    const Segment *segment = &program->segments[program->sites[site].segment];
    Block *block = segment->model ? segment->model : remnant(segment, simulator->pool);
    block->address = segment->address;
    block->segment = program->sites[site].segment;
    block->centre = program->steps[segment->first_step + segment->step_count - 1].centre;
    block->spans_centres = segment->centre == 0;
    block->unusual = block->serial != 0 || block->unknown_operations != 0 || block->spans_centres ||
                     block->ending == ENDING_STRING;
    return block;
}

static void mark_fetches(Plan *plan, const Chunk *chunk)
{
    for (size_t first = 0; first < chunk->count; first += SPAN) {
        uint64_t fetches = 0, all = UINT64_MAX >> (SPAN - earlier(SPAN, chunk->count - first));
        const Entry *entries = chunk->entries + first;
#pragma GCC unroll 8
        for (size_t left = earlier(SPAN, chunk->count - first); left > 0; left--)
            fetches = 2 * fetches + entry_is_fetch(entries[left - 1]);
        plan->fetches[first / SPAN] = fetches;
        plan->others[first / SPAN] = all & ~fetches;
    }
}

static void list_turns(Plan *plan, const Simulator *simulator, const Chunk chunk)
{
    POOL_RESERVE(simulator->pool, plan->block_of_site, plan->site_capacity,
                 simulator->program->site_capacity);
    Block **blocks = plan->block_of_site;
    Turn *turn = plan->turns;
    FOR_EACH_POSITION (at, plan->fetches, chunk.count) {
        uint32_t site = fetch_site(chunk.entries[at]);
        if (RARELY(!blocks[site]))
            blocks[site] = find_block(simulator, site);
        Block *block = turn->block = blocks[site];
        __builtin_prefetch(block);
        turn->position = (uint32_t)at;
        turn += block != &no_block;
    }
    turn->position = (uint32_t)chunk.count;
    plan->turn_count = (size_t)(turn - plan->turns);
}

static void touch_code(Plan *plan, Memory *memory, Pool *pool, const Chunk chunk)
{
    FirstLevel cache = memory->code;
    uint16_t *miss = plan->code_misses;
    FOR_EACH_POSITION (at, plan->fetches, chunk.count) {
        if (RARELY(first_level_touch(&memory->code, &cache, pool, code_line(&chunk, at)) &
                   LINE_MISSED)) {
            memory_expect(memory, code_line(&chunk, at));
            *miss++ = (uint16_t)at;
        }
    }
    *miss = (uint16_t)chunk.count;
    memory->code.uses = cache.uses;
}

static void touch_data(Plan *plan, Memory *memory, Pool *pool, const Chunk chunk)
{
    FirstLevel cache = memory->data;
    FOR_EACH_POSITION (at, plan->others, chunk.count) {
        Entry entry = chunk.entries[at];
        uint64_t line = (entry & ENTRY_ADDRESS_MASK) / LINE_BYTES;
        unsigned touched = RARELY(entry_is_note(entry))
                               ? LINE_SKIPPED
                               : first_level_touch(&memory->data, &cache, pool, line);
        if (RARELY(touched & LINE_MISSED))
            memory_expect(memory, line);
        if (RARELY(entry % LINE_BYTES + entry_size(entry) > LINE_BYTES)) {
            touched |= LINE_STRADDLED;
            plan->second_lines[at] =
                (uint16_t)first_level_touch(&memory->data, &cache, pool, line + 1);
        }
        plan->lines[at] = (uint16_t)touched;
    }
    memory->data.uses = cache.uses;
}

void plan_chunk(Plan *plan, const Simulator *simulator, Memory *memory, const Chunk *chunk)
{
    mark_fetches(plan, chunk);
    list_turns(plan, simulator, *chunk);
    touch_code(plan, memory, simulator->pool, *chunk);
    touch_data(plan, memory, simulator->pool, *chunk);
}
