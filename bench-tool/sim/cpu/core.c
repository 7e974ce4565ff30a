/* Runs blocks through the pipeline. */
#include "sim/cpu/core.h"

#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect((condition) != 0, 0)

/* Longer than anything that can be in flight. */
#define LONG_AGO (UINT64_C(1) << 30)

/* Heap blocks up to this size are prefetched as nodes, and larger ones as arrays. */
enum { NODE_BYTES = 512 };

_Static_assert(2 * WINDOW <= WINDOW_STRIDE * WINDOW_MARKS, "the marks span a window and a block");

/* One chunk's run. Common costs are added up here, and booked when the origin changes. */
typedef struct {
    Core *core;
    Pool *pool;
    Learned *learned;
    const Chunk *chunk;
    const Entry *real;
    Origin origin;
    Ticks work, waiting;
    uint64_t branches;
    Ticks missing; /* how much later than a hit the block's latest miss was done */
    const Entry *missed;
} Run;

void core_restart(Core *core, Simulator *simulator, Machine *machine)
{
    if (core->last.block)
        tally_time(&core->tally, core->last.origin, METRIC_DEPENDENCY_CYCLES, core->last.waited);
    if (core->learned)
        __builtin_memcpy(core->learned->fractions, core->tally.fractions,
                         sizeof core->tally.fractions);
    if (!machine->processor) {
        Learned *learned = machine->processor = pool_take(simulator->pool, sizeof *learned);
        memory_init(&learned->memory, simulator->pool);
        learned->stamp = ++core->stamps;
        /* Any work at all is a cycle. */
        learned->fractions[METRIC_WORK_CYCLES - FIRST_PART] = TICKS_PER_CYCLE - 1;
    }
    core->learned = machine->processor;
    core->tally = (Tally){.simulator = simulator};
    __builtin_memcpy(core->tally.fractions, core->learned->fractions, sizeof core->tally.fractions);
    core->dispatch = core->retire += LONG_AGO;
    core->micro_ops = 0;
    core->micro_ops_at_string = UINT64_MAX;
    core->last.block = NULL;
}

void core_pause(Core *core, Origin origin, Metric part, Ticks time)
{
    core->dispatch = core->retire += time;
    tally_time(&core->tally, origin, part, time);
}

static Origin origin_of(const Run *run, const Entry *entry)
{
    Centre centre = run->chunk->sites[entry_site(entry)].centre;
    return tally_origin(&run->core->tally, centre, (size_t)(entry - run->chunk->entries));
}

/* The front end has nothing to give until `time`. Returns how long retirement waits for that. */
INLINE Ticks starve(Core *core, Ticks time)
{
    Ticks before = core->retire;
    core->dispatch = later(core->dispatch, time);
    core->retire = later(before, time);
    return core->retire - before;
}

/* ---- Branches ---- */

static const uint32_t gaps[] = {[ENDING_CONDITIONAL] = TAKEN_BRANCH,
                                [ENDING_JUMP] = TAKEN_BRANCH,
                                [ENDING_RETURN] = RETURN,
                                [ENDING_INDIRECT] = INDIRECT_BRANCH};

static void recover(Core *core)
{
    Unsettled *last = &core->last;
    Ticks refill = starve(core, later(core->ready[SLOT_FLAGS], core->dispatch) + MISPREDICTION);
    tally_count(&core->tally, last->origin, METRIC_BRANCH_MISSES, 1);
    tally_time(&core->tally, last->origin, METRIC_BRANCH_CYCLES, refill + last->waited);
    last->waited = 0;
}

/* `target` names the block at `address`. Returns the time that the front end lost by jumping. */
INLINE Ticks follow_branch(Core *core, Pool *pool, uint64_t address, uint32_t target)
{
    const Block *block = core->last.block;
    Predictor *predictor = &core->learned->predictor;
    Branch *branch = core->last.branch;
    uint32_t name = branch->name;
    if (block->ending == ENDING_CONDITIONAL) {
        bool taken = address != block->end;
        if (RARELY(predictor_missed(predictor, branch, taken, false, pool)))
            recover(core);
        if (!taken)
            return 0;
    } else if (block->ending == ENDING_INDIRECT) {
        if (RARELY(predictor_missed(predictor, branch, (uint16_t)target, true, pool)))
            recover(core);
        name += target;
    }
    predictor_extend_path(predictor, name);
    Ticks gap = gaps[block->ending];
    Ticks before = core->dispatch;
    core->last_taken = core->dispatch = later(before, core->last_taken + gap);
    return core->dispatch - before;
}

static Branch *find_branch(Core *core, Pool *pool, uint64_t end)
{
    Predictor *predictor = &core->learned->predictor;
    uint32_t bits = predictor->branch_bits;
    Branch *branch = predictor_branch(predictor, end, pool);
    if (predictor->branch_bits != bits) {
        core->learned->stamp = ++core->stamps;
        if (core->last.block)
            core->last.branch = predictor_branch(predictor, core->last.block->end, pool);
    }
    return branch;
}

void core_settle(Core *core, uint64_t address)
{
    Unsettled *last = &core->last;
    if (!last->block)
        return;
    follow_branch(core, core->tally.simulator->pool, address, 0);
    tally_time(&core->tally, last->origin, METRIC_DEPENDENCY_CYCLES, last->waited);
    last->block = NULL;
}

/* ---- Memory ---- */

static void fetch_slowly(Run *run, const Entry *entry, uint64_t line)
{
    Core *core = run->core;
    bool missed;
    first_level_touch(&run->learned->memory.code, run->pool, line, &missed);
    if (!missed)
        return;
    Ticks wait = memory_get_code(&run->learned->memory, run->pool, line);
    Ticks lost = starve(core, core->dispatch + wait);
    tally_time(&core->tally, origin_of(run, entry), METRIC_MEMORY_CYCLES, lost);
}

INLINE void fetch(Run *run, const Entry *entry)
{
    uint32_t folded = (uint32_t)*entry;
    uint64_t line = (folded + run->chunk->window_shift[folded >> CODE_WINDOW_BITS]) / LINE_BYTES;
    if (!first_level_guess(&run->learned->memory.code, line))
        fetch_slowly(run, entry, line);
}

/* The layout pin lines heap blocks up in order of first use, which would make every walk through
 * them look sequential. The order of allocation is as stable, and tells what really lies next. */
static uint32_t node_number(const Run *run, const Entry *entry)
{
    Layout *layout = run->core->tally.simulator->layout;
    if (!layout)
        return 0;
    uint64_t address = entry_address(run->real[entry - run->chunk->entries]);
    const Unit *block = block_map_find(&layout->blocks, address);
    return block && block->size <= NODE_BYTES ? block->serial : 0;
}

/* Returns when a load has its data, or when a store may retire. */
static Ticks access_slowly(Run *run, const Entry *entry, uint64_t number, Ticks issue, bool store)
{
    Core *core = run->core;
    bool missed;
    Line *line = first_level_touch(&run->learned->memory.data, run->pool, number, &missed);
    if (!missed)
        return store ? issue : line->arrival;
    unsigned distance = *entry >> 48 & ENTRY_MAX_DISTANCE;
    Request request = {
        .line = number,
        .instruction = (uint32_t)entry[-(long)distance] + distance,
        .node = node_number(run, entry),
        .dispatch = core->dispatch,
        .issue = issue,
    };
    Reply reply = memory_get_data(&run->learned->memory, &core->traffic, run->pool, &request);
    line->arrival = reply.arrival;
    Ticks done = store ? reply.sent : reply.arrival, hit = issue + (store ? 0 : L1_LATENCY);
    if (done > hit + run->missing) {
        run->missing = done - hit;
        run->missed = entry;
    }
    return done;
}

INLINE Ticks access_line(Run *run, const Entry *entry, uint64_t number, Ticks issue, bool store)
{
    const Line *line = first_level_guess(&run->learned->memory.data, number);
    if (RARELY(!line))
        return access_slowly(run, entry, number, issue, store);
    return store ? issue : line->arrival;
}

INLINE Ticks access(Run *run, const Entry *entry, Ticks issue, bool store)
{
    uint64_t address = *entry & ENTRY_ADDRESS_MASK;
    Ticks done = access_line(run, entry, address / LINE_BYTES, issue, store);
    if (RARELY(address % LINE_BYTES + entry_size(*entry) > LINE_BYTES))
        done = later(done, access_line(run, entry, address / LINE_BYTES + 1, issue, store));
    return done;
}

INLINE StoreInFlight *store_at(Core *core, uint64_t address)
{
    return &core->stores[address / sizeof(uint64_t) % STORES_IN_FLIGHT];
}

INLINE Ticks load(Run *run, Core *core, const Task *task, const Entry *entry, Ticks issue)
{
    uint64_t address = *entry & ENTRY_ADDRESS_MASK, size = entry_size(*entry);
    Ticks done = later(issue + L1_LATENCY, access(run, entry, issue, false));
    const StoreInFlight *store = store_at(core, address);
    uint64_t offset = address - store->address;
    if (offset + size - 1 >= store->size + size - 1)
        return done;
    bool within = offset < store->size && offset + size <= store->size;
    return later(done, store->ready + (within ? task->forwarding : FAILED_FORWARDING));
}

INLINE Ticks store(Run *run, Core *core, const Entry *entry, Ticks issue)
{
    uint64_t address = *entry & ENTRY_ADDRESS_MASK, size = entry_size(*entry);
    /* The layout pin gives all of the allocator's own words one address. */
    StoreInFlight flight = {address, address == PLACE_OF_BOOKKEEPING ? 0 : size, issue};
    *store_at(core, address) = flight;
    for (uint64_t offset = sizeof(uint64_t); RARELY(offset < size); offset += sizeof(uint64_t))
        *store_at(core, address + offset) = flight;
    return later(issue, access(run, entry, issue, true));
}

/* ---- Blocks ---- */

/* Returns when the last task is done. */
INLINE Ticks execute(Run *run, Core *core, const Block *block, const Entry *entries)
{
    const Ticks start = core->dispatch;
    Ticks done = 0;
    for (const Task *task = block->tasks, *end = task + block->task_count; task < end; task++) {
        Ticks time = later(later(core->ready[task->inputs[0]] + task->delays[0],
                                 core->ready[task->inputs[1]] + task->delays[1]),
                           start + task->floor);
        if (task->kind != TASK_COMPUTE) {
            const Entry *entry = &entries[task->entry];
            if (RARELY(task->kind == TASK_DIVIDE)) {
                time = later(core->divider, start);
                core->divider = time + task->floor;
            } else if (!RARELY(entry_is_note(*entry))) {
                time = task->kind == TASK_LOAD ? load(run, core, task, entry, time)
                                               : store(run, core, entry, time);
            }
        }
        core->ready[task->result] = time;
        done = later(done, time);
    }
    return done;
}

INLINE void mark_window(Core *core, unsigned micro_ops)
{
    uint64_t mark = core->micro_ops / WINDOW_STRIDE;
    core->micro_ops += micro_ops;
    uint64_t last = core->micro_ops / WINDOW_STRIDE;
    while (RARELY(++mark < last))
        core->retired_by[mark % WINDOW_MARKS] = core->retire;
    core->retired_by[last % WINDOW_MARKS] = core->retire;
    uint64_t oldest = (core->micro_ops - WINDOW) / WINDOW_STRIDE;
    core->dispatch = later(core->dispatch, core->retired_by[oldest % WINDOW_MARKS]);
}

static void book_common(Run *run)
{
    Tally *tally = &run->core->tally;
    if ((run->work | run->waiting | run->branches) == 0)
        return;
    tally_time(tally, run->origin, METRIC_WORK_CYCLES, run->work);
    tally_time(tally, run->origin, METRIC_DEPENDENCY_CYCLES, run->waiting);
    tally_count(tally, run->origin, METRIC_BRANCHES, run->branches);
    run->work = run->waiting = run->branches = 0;
}

/* Books what few blocks have. Returns what is left of the time that the block waited. */
static Ticks book_unusual(Run *run, const Block *block, Ticks waited)
{
    Core *core = run->core;
    if (run->missing != 0) {
        Ticks for_memory = earlier(waited, run->missing);
        tally_time(&core->tally, origin_of(run, run->missed), METRIC_MEMORY_CYCLES, for_memory);
        waited -= for_memory;
        run->missing = 0;
    }
    if (block->serial != 0) {
        core->dispatch += block->serial;
        core->retire += block->serial;
        tally_time(&core->tally, run->origin, METRIC_ATOMIC_CYCLES, block->serial);
    }
    if (block->unknown_operations != 0)
        tally_count(&core->tally, run->origin, METRIC_UNKNOWN_OPERATIONS,
                    block->unknown_operations);
    return waited;
}

/* Rounds of a string instruction count no micro-operations, so only the first finds new ones. */
INLINE Ticks work_of(Core *core, const Block *block)
{
    if (!RARELY(block->ending == ENDING_STRING) || core->micro_ops_at_string == core->micro_ops)
        return block->work;
    core->micro_ops_at_string = core->micro_ops;
    return block->work + STRING_START;
}

/* A segment that spans several lines ends in that of its last instruction. */
INLINE Origin origin_of_end(const Run *run, const Segment *segment, const Entry *entries)
{
    const Tally *tally = &run->core->tally;
    Centre centre = segment->centre;
    if (RARELY(centre == 0))
        centre =
            tally->simulator->program->steps[segment->first_step + segment->step_count - 1].centre;
    return tally_origin(tally, centre, (size_t)(entries - run->chunk->entries));
}

INLINE void run_block(Run *run, Core *core, const Segment *segment, const Entry *entries)
{
    Block *block = segment->model;
    if (RARELY(block->stamp != run->learned->stamp)) {
        block->branch = find_branch(core, run->pool, block->end);
        block->stamp = run->learned->stamp;
    }
    Ticks jumping = 0;
    if (core->last.block) {
        /* Two targets may run into one branch, but then they differ in length. */
        uint32_t target = block->branch->name + block->micro_ops;
        jumping = follow_branch(core, run->pool, segment->address, target);
        run->waiting += core->last.waited;
    }
    Origin origin = origin_of_end(run, segment, entries);
    if (origin.centre != run->origin.centre || origin.node != run->origin.node) {
        book_common(run);
        run->origin = origin;
    }

    fetch(run, entries);
    for (unsigned i = 0; i < block->later_fetch_count; i++)
        fetch(run, entries + block_later_fetches(block)[i]);
    Ticks done = execute(run, core, block, entries), work = work_of(core, block);
    Ticks in_order = core->retire + work;
    core->dispatch += work;
    core->retire = later(later(in_order, core->dispatch), done);
    Ticks waited = core->retire - in_order;
    if (RARELY(run->missing | block->serial | block->unknown_operations))
        waited = book_unusual(run, block, waited);
    mark_window(core, done > core->dispatch + LONG_WAIT ? block->waiting_room : block->micro_ops);
    jumping = earlier(jumping, waited);
    work += jumping;
    waited -= jumping;

    if (RARELY(segment->centre == 0))
        tally_spread(&core->tally, segment, origin.node, METRIC_WORK_CYCLES, work);
    else
        run->work += work;
    run->branches += block->ending == ENDING_CONDITIONAL || block->ending == ENDING_INDIRECT;
    bool branches = block->ending >= ENDING_CONDITIONAL;
    core->last = (Unsettled){branches ? block : NULL, block->branch, origin, waited};
    run->waiting += branches ? 0 : waited;
}

/* A segment that a fault cut short has no description. */
static void run_remnant(Run *run, const Segment *segment, const Entry *entries)
{
    core_settle(run->core, segment->address);
    Ticks work = (Ticks)segment->work.instructions * TICKS_PER_CYCLE / WIDTH;
    core_pause(run->core, origin_of_end(run, segment, entries), METRIC_WORK_CYCLES, work);
}

void core_run(Core *core, const Chunk *chunk, const Entry *real)
{
    const Simulator *simulator = core->tally.simulator;
    const Segment *segments = simulator->program->segments;
    Run run = {core, simulator->pool, core->learned, chunk, real, .origin = core->last.origin};
    for (const Entry *entry = chunk->entries, *end = entry + chunk->count; entry < end;) {
        if (RARELY(!entry_is_fetch(*entry))) {
            entry++;
            continue;
        }
        const Segment *segment = &segments[chunk->sites[fetch_site(*entry)].segment];
        if (RARELY(!segment->model))
            run_remnant(&run, segment, entry);
        else
            run_block(&run, core, segment, entry);
        entry += segment->site_count;
    }
    book_common(&run);
}
