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

static size_t sort_entries(Plan *plan, const Chunk *chunk, uint16_t *fetches)
{
    const Entry *entries = chunk->entries;
    size_t fetch_count = 0, access_count = 0;
    for (size_t at = 0, count = chunk->count; at < count; at++) {
        fetches[fetch_count] = plan->accesses[access_count] = (uint16_t)at;
        fetch_count += entry_is_fetch(entries[at]);
        access_count += entries[at] < ENTRY_NOTE_BIT;
        plan->lines[at] = LINE_SKIPPED;
    }
    plan->access_count = access_count;
    return fetch_count;
}

static void list_turns(Plan *plan, const Simulator *simulator, const Chunk *chunk,
                       const uint16_t *fetches, size_t count)
{
    POOL_RESERVE(simulator->pool, plan->block_of_site, plan->site_capacity,
                 simulator->program->site_capacity);
    const Entry *entries = chunk->entries;
    Block **blocks = plan->block_of_site;
    Turn *turn = plan->turns;
    for (const uint16_t *at = fetches; at < fetches + count; at++) {
        uint32_t site = fetch_site(entries[*at]);
        if (RARELY(!blocks[site]))
            blocks[site] = find_block(simulator, site);
        Block *block = turn->block = blocks[site];
        __builtin_prefetch(block);
        turn->position = *at;
        turn += block != &no_block;
    }
    turn->position = (uint32_t)chunk->count;
    plan->turn_count = (size_t)(turn - plan->turns);
}

static void touch_code(Plan *plan, FirstLevel *cache, Pool *pool, const Chunk chunk,
                       const uint16_t *fetches, size_t count)
{
    uint16_t *miss = plan->code_misses;
    for (const uint16_t *at = fetches; at < fetches + count; at++) {
        *miss = *at;
        miss += first_level_touch(cache, pool, code_line(&chunk, *at)) / LINE_MISSED;
    }
    *miss = (uint16_t)chunk.count;
}

static void touch_data(Plan *plan, FirstLevel *cache, Pool *pool, const Entry *entries)
{
    for (const uint16_t *at = plan->accesses, *end = at + plan->access_count; at < end; at++) {
        size_t position = *at;
        Entry entry = entries[position];
        uint64_t line = (entry & ENTRY_ADDRESS_MASK) / LINE_BYTES;
        plan->lines[position] = (uint16_t)first_level_touch(cache, pool, line);
        if (RARELY(entry % LINE_BYTES + (entry >> ENTRY_SIZE_SHIFT) >= LINE_BYTES)) {
            plan->lines[position] |= LINE_STRADDLED;
            plan->second_lines[position] = (uint16_t)first_level_touch(cache, pool, line + 1);
        }
    }
}

void plan_chunk(Plan *plan, const Simulator *simulator, Memory *memory, const Chunk *chunk)
{
    uint16_t fetches[CHUNK_ENTRIES + 1];
    size_t fetch_count = sort_entries(plan, chunk, fetches);
    list_turns(plan, simulator, chunk, fetches, fetch_count);
    touch_code(plan, &memory->code, simulator->pool, *chunk, fetches, fetch_count);
    touch_data(plan, &memory->data, simulator->pool, chunk->entries);
}
