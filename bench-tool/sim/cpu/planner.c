/* Finds a chunk's blocks, and takes its entries through the first level. */
#include "sim/cpu/planner.h"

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

static Block *find_block(const Planner *planner, uint32_t site)
{
    const Program *program = planner->program;
    if (!program->sites[site].first)
        return &no_block;
    const Segment *segment = &program->segments[program->sites[site].segment];
    Block *block = segment->model ? segment->model : remnant(segment, planner->pool);
    block->address = segment->address;
    block->segment = program->sites[site].segment;
    block->centre = program->steps[segment->first_step + segment->step_count - 1].centre;
    block->spans_centres = segment->centre == 0;
    block->unusual = block->serial != 0 || block->unknown_operations != 0 || block->spans_centres ||
                     block->ending == ENDING_STRING;
    return block;
}

static void mark_fetches(Planner *planner, const Chunk *chunk)
{
    for (size_t first = 0; first < chunk->count; first += SPAN) {
        uint64_t fetches = 0, all = UINT64_MAX >> (SPAN - earlier(SPAN, chunk->count - first));
        const Entry *entries = chunk->entries + first;
#pragma GCC unroll 8
        for (size_t left = earlier(SPAN, chunk->count - first); left > 0; left--)
            fetches = 2 * fetches + entry_is_fetch(entries[left - 1]);
        planner->fetches[first / SPAN] = fetches;
        planner->others[first / SPAN] = all & ~fetches;
    }
}

static void list_turns(Planner *planner, const Chunk chunk, Plan *plan)
{
    POOL_RESERVE(planner->pool, planner->block_of_site, planner->site_capacity,
                 planner->program->site_capacity);
    Block **blocks = planner->block_of_site;
    Turn *turn = plan->turns;
    FOR_EACH_POSITION (at, planner->fetches, chunk.count) {
        uint32_t site = fetch_site(chunk.entries[at]);
        if (RARELY(!blocks[site]))
            blocks[site] = find_block(planner, site);
        Block *block = turn->block = blocks[site];
        __builtin_prefetch(block);
        turn->position = (uint32_t)at;
        turn += block != &no_block;
    }
    turn->position = (uint32_t)chunk.count;
    plan->turn_count = (size_t)(turn - plan->turns);
}

static void touch_code(Planner *planner, const Chunk chunk, Plan *plan)
{
    FirstLevel *cache = &planner->foresight->code, copy = *cache;
    size_t count = 0;
    FOR_EACH_POSITION (at, planner->fetches, chunk.count)
        if (RARELY(first_level_touch(cache, &copy, planner->pool, code_line(&chunk, at)) &
                   LINE_MISSED))
            plan->code_misses[count++] = (uint16_t)at;
    plan->code_misses[count] = (uint16_t)chunk.count;
    plan->code_miss_count = count;
    cache->uses = copy.uses;
}

static void touch_data(Planner *planner, const Chunk chunk, Plan *plan)
{
    FirstLevel *cache = &planner->foresight->data, copy = *cache;
    plan->detour_count = 0;
    FOR_EACH_POSITION (at, planner->others, chunk.count) {
        Entry entry = chunk.entries[at];
        if (RARELY(entry_is_note(entry))) {
            plan->lines[at] = LINE_SKIPPED;
            continue;
        }
        uint64_t line = (entry & ENTRY_ADDRESS_MASK) / LINE_BYTES;
        unsigned touched = first_level_touch(cache, &copy, planner->pool, line);
        bool straddles = entry % LINE_BYTES + entry_size(entry) > LINE_BYTES;
        if (RARELY(touched & LINE_MISSED) || RARELY(straddles)) {
            unsigned second = straddles ? first_level_touch(cache, &copy, planner->pool, line + 1)
                                        : NO_SECOND_LINE;
            plan->detours[plan->detour_count] =
                (Detour){(uint16_t)at, (uint16_t)touched, (uint16_t)second, planner->serials[at]};
            touched = FIRST_DETOUR + (unsigned)plan->detour_count++;
        }
        plan->lines[at] = (uint16_t)touched;
    }
    cache->uses = copy.uses;
}

void planner_restart(Planner *planner, const Program *program, Pool *pool, Foresight *foresight)
{
    planner->program = program;
    planner->pool = pool;
    planner->foresight = foresight;
    if (!foresight->code.tags) {
        first_level_init(&foresight->code, pool);
        first_level_init(&foresight->data, pool);
    }
    steering_restart(&planner->steering, &foresight->predictor, pool);
}

void planner_run(Planner *planner, const Chunk *chunk, Plan *plan)
{
    mark_fetches(planner, chunk);
    list_turns(planner, *chunk, plan);
    touch_code(planner, *chunk, plan);
    touch_data(planner, *chunk, plan);
    steering_follow(&planner->steering, plan);
    plan->fault_count = 0;
}
