/* Runs blocks through the pipeline. */
#include "sim/cpu/core.h"

#include "sim/cpu/access.h"

/* Longer than anything that can be in flight. */
#define LONG_AGO (UINT64_C(1) << 30)

_Static_assert(2 * WINDOW <= WINDOW_STRIDE * WINDOW_MARKS, "the marks span a window and a block");

static Learned *new_learned(Pool *pool)
{
    Learned *learned = pool_take(pool, sizeof *learned);
    memory_init(&learned->memory, pool);
    /* Any work at all is a cycle. */
    learned->fractions[METRIC_WORK_CYCLES - FIRST_CYCLE_PART] = TICKS_PER_CYCLE - 1;
    return learned;
}

static void book_waiting(Core *core)
{
    if (core->clocks.waited != 0)
        tally_time(&core->tally, core->origin, METRIC_DEPENDENCY_CYCLES, core->clocks.waited);
    core->clocks.waited = 0;
}

void core_restart(Core *core, Simulator *simulator, Machine *machine)
{
    book_waiting(core);
    if (!machine->processor)
        machine->processor = new_learned(simulator->pool);
    core->learned = machine->processor;
    if (simulator->layout)
        simulator->layout->serials = core->planner.serials;
    core->tally = (Tally){.simulator = simulator, .fractions = core->learned->fractions};
    planner_restart(&core->planner, simulator->program, simulator->preparing_pool,
                    &core->learned->foresight);
    Ticks now = core->clocks.retire + LONG_AGO;
    core->clocks = (Clocks){.dispatch = now, .retire = now};
    core->window_at_string = UINT64_MAX;
}

void core_pause(Core *core, Origin origin, Metric part, Ticks time)
{
    core->clocks.dispatch = core->clocks.retire += time;
    tally_time(&core->tally, origin, part, time);
}

static Origin origin_at(const Core *core, size_t position)
{
    Centre centre = core->chunk->sites[entry_site(&core->chunk->entries[position])].centre;
    return tally_origin(&core->tally, centre, position);
}

/* ---- The front end ---- */

/* It has nothing to give until `time`. Returns how long retirement waits for that. */
INLINE Ticks starve(Clocks *clocks, Ticks time)
{
    Ticks before = clocks->retire;
    clocks->dispatch = time;
    clocks->retire = later(before, time);
    return clocks->retire - before;
}

INLINE void recover(Core *core, Clocks *clocks)
{
    Ticks refill = starve(clocks, later(core->ready[SLOT_FLAGS], clocks->dispatch) + MISPREDICTION);
    tally_count(&core->tally, core->origin, METRIC_BRANCH_MISSES, 1);
    tally_time(&core->tally, core->origin, METRIC_BRANCH_CYCLES, refill + clocks->waited);
    clocks->waited = 0;
}

/* Returns the time that the front end lost by jumping. */
INLINE Ticks steer(Core *core, Clocks *clocks, uint32_t gap)
{
    if (RARELY(gap & MISPREDICTED)) {
        recover(core, clocks);
        gap -= MISPREDICTED;
    }
    Ticks before = clocks->dispatch;
    clocks->dispatch = later(before, clocks->last_taken + gap);
    clocks->last_taken += (clocks->dispatch - clocks->last_taken) & -(Ticks)(gap != 0);
    return clocks->dispatch - before;
}

void core_settle(Core *core, uint64_t address)
{
    steer(core, &core->clocks, steering_settle(&core->planner.steering, address));
    book_waiting(core);
}

INLINE void wait_for_code(Core *core, Clocks *clocks, size_t position)
{
    Ticks wait = memory_get_code(&core->learned->memory, core->tally.simulator->pool,
                                 code_line(core->chunk, position));
    Ticks lost = starve(clocks, clocks->dispatch + wait);
    tally_time(&core->tally, origin_at(core, position), METRIC_MEMORY_CYCLES, lost);
}

/* ---- Blocks ---- */

/* Returns when the last task is done. */
INLINE Ticks execute(Core *core, const Entry *entries, const Turn *turn, Ticks start)
{
    const Block *block = turn->block;
    Ticks done = 0;
    for (const Task *task = block->tasks, *end = task + block->task_count; task < end; task++) {
        Ticks time =
            later(later(core->ready[task->inputs[0]] + task->delays[0], start + task->floor),
                  core->ready[task->inputs[1]] + task->delays[1]);
        if (task->kind != TASK_COMPUTE) {
            size_t position = turn->position + task->entry;
            if (task->kind == TASK_LOAD) {
                time = load(core, task, entries[position], position, start, time);
            } else if (!RARELY(task->kind == TASK_DIVIDE)) {
                time = store(core, entries[position], position, start, time);
            } else {
                time = later(core->divider, start);
                core->divider = time + task->floor;
            }
        }
        core->ready[task->result] = time;
        done = later(done, time);
    }
    return done;
}

INLINE void use_window(Core *core, Clocks *clocks, const Block *block, bool waits)
{
    uint64_t used = clocks->window_used, least = block->room[false], most = block->room[true];
    Ticks freed = core->retired_by[(used + least - WINDOW) / WINDOW_STRIDE % WINDOW_MARKS];
    clocks->dispatch = later(clocks->dispatch, freed);
    clocks->window_used += waits ? most : least;
    /* Marks beyond those used are written again before they are read. */
    uint64_t mark = used / WINDOW_STRIDE + 1;
    core->retired_by[mark % WINDOW_MARKS] = clocks->retire;
    core->retired_by[++mark % WINDOW_MARKS] = clocks->retire;
    while (RARELY(++mark <= clocks->window_used / WINDOW_STRIDE))
        core->retired_by[mark % WINDOW_MARKS] = clocks->retire;
}

/* What most blocks cost. It is booked only when the origin changes. */
typedef struct {
    Ticks work, waiting;
    uint64_t branches;
} Common;

APART void book_common(Core *core, Ticks work, Ticks waiting, uint64_t branches)
{
    if ((work | waiting | branches) != 0)
        tally_common(&core->tally, core->origin, work, waiting, branches);
}

/* Books what few blocks have. Returns the work that is still to be booked. */
APART Ticks book_unusual(Core *core, const Block *block, Ticks work)
{
    Clocks *clocks = &core->clocks;
    Tally *tally = &core->tally;
    /* The rounds of a string instruction take no room, so only the first finds that some was. */
    bool starts_string =
        block->ending == ENDING_STRING && core->window_at_string != clocks->window_used;
    if (block->ending == ENDING_STRING)
        core->window_at_string = clocks->window_used;
    Ticks start = starts_string ? STRING_START : 0;
    clocks->dispatch += block->serial + start;
    clocks->retire += block->serial + start;
    if (block->serial != 0)
        tally_time(tally, core->origin, METRIC_ATOMIC_CYCLES, block->serial);
    if (block->unknown_operations != 0)
        tally_count(tally, core->origin, METRIC_UNKNOWN_OPERATIONS, block->unknown_operations);
    if (!block->spans_centres)
        return work + start;
    tally_spread(tally, block->segment, core->origin.node, METRIC_WORK_CYCLES, work + start);
    return 0;
}

/* Returns how much of the wait was for the block's misses. */
APART Ticks book_misses(Core *core, Ticks waited)
{
    Ticks for_memory = earlier(waited, core->missing);
    core->missing = 0;
    if (for_memory != 0)
        tally_time(&core->tally, origin_at(core, core->missed), METRIC_MEMORY_CYCLES, for_memory);
    return for_memory;
}

/* Returns the block's useful work. `jumping` is the time that the front end lost on the way in. */
INLINE Ticks retire(Core *core, Clocks *clocks, const Block *block, Ticks done, Ticks jumping)
{
    Ticks in_order = clocks->retire + block->work;
    clocks->dispatch += block->work;
    clocks->retire = later(later(in_order, clocks->dispatch), done);
    Ticks waited = clocks->retire - in_order;
    if (RARELY(core->missing))
        waited -= book_misses(core, waited);
    jumping = earlier(jumping, waited);
    clocks->waited = waited - jumping;
    Ticks work = block->work + jumping;
    if (RARELY(block->unusual)) {
        core->clocks = *clocks;
        work = book_unusual(core, block, work);
        *clocks = core->clocks;
    }
    use_window(core, clocks, block, done > clocks->dispatch + LONG_WAIT);
    return work;
}

APART void run_turns(Core *core)
{
    const Plan *plan = core->plan;
    const Entry *entries = core->chunk->entries;
    const uint16_t *code_miss = plan->code_misses;
    Clocks clocks = core->clocks;
    Common common = {0};
    for (const Turn *turn = plan->turns, *end = turn + plan->turn_count; turn < end; turn++) {
        const Block *block = turn->block;
        stream_expect(turn, 16 * TURNS_AHEAD * sizeof *turn);
        stream_expect(turn[TURNS_AHEAD].block, 0);
        stream_expect(turn[TURNS_AHEAD].block, STREAM_LINE);
        Ticks jumping = steer(core, &clocks, turn->gap);
        common.waiting += clocks.waited;
        Origin origin = tally_origin(&core->tally, block->centre, turn->position);
        if (RARELY((origin.centre ^ core->origin.centre) | (origin.node ^ core->origin.node))) {
            book_common(core, common.work, common.waiting, common.branches);
            common = (Common){0};
            core->origin = origin;
        }
        while (RARELY(*code_miss < turn[1].position))
            wait_for_code(core, &clocks, *code_miss++);
        Ticks done = execute(core, entries, turn, clocks.dispatch);
        common.work += retire(core, &clocks, block, done, jumping);
        common.branches += ending_is_predicted(block->ending);
    }
    book_common(core, common.work, common.waiting, common.branches);
    core->clocks = clocks;
}

/* Has the host fetch what the chunk's accesses will read. */
static void look_ahead(const Memory *memory, const Chunk *chunk, const Plan *plan)
{
    for (size_t at = 0; at < chunk->count; at += STREAM_LINE / sizeof *plan->lines)
        __builtin_prefetch(&plan->lines[at]);
    for (size_t i = 0; i < plan->code_miss_count; i++)
        memory_expect(memory, code_line(chunk, plan->code_misses[i]));
    for (size_t i = 0; i < plan->detour_count; i++)
        memory_expect(memory,
                      entry_address(chunk->entries[plan->detours[i].position]) / LINE_BYTES);
}

void core_run(Core *core, const Chunk *chunk, Plan *plan)
{
    core->chunk = chunk;
    core->plan = plan;
    look_ahead(&core->learned->memory, chunk, plan);
    run_turns(core);
    for (size_t i = 0; i < plan->fault_count; i++) {
        Origin origin = origin_at(core, plan->faults[i]);
        tally_count(&core->tally, origin, METRIC_PAGE_FAULTS, 1);
        tally_time(&core->tally, origin, METRIC_KERNEL_CYCLES, PAGE_FAULT);
    }
}
