/* Keeps the size of each live block. */
#include "tool/heap/heap.h"

#include "tool/code/recorder.h"
#include "tool/heap/allocator.h"
#include "tool/memory.h"
#include "tool/options.h"
#include "tool/problems.h"
#include "tool/regions/meter.h"
#include "tool/symbols/centres.h"

/* Sizes by address. An arena's first block has the address of the arena's own. */
static Map allocated, announced;

static Map centres; /* by the caller's address */
static Long *lent;  /* by thread: the size of the block in realloc, or -1 if it is not known */
static Bool allocator_seen;

static void remove_block(Map *blocks, Addr block)
{
    uint64_t size;
    if (block && map_remove(blocks, block, &size))
        meter_heap_changed(-(Long)size);
}

static void add_block(Map *blocks, Addr block, SizeT size, Addr caller)
{
    /* One that is still listed went with its whole arena, or by a routine that is not watched. */
    uint64_t *listed = map_entry(blocks, &tool_pool, block);
    meter_heap_changed((Long)size - (Long)*listed);
    *listed = size;

    uint64_t *centre = map_entry(&centres, &tool_pool, caller);
    if (*centre == 0)
        *centre = centre_at(caller);
    recorder_note(NOTE_OPERAND, *centre);
    recorder_note(NOTE_ALLOCATION, size);
    allocator_seen = True;
}

void heap_allocate(Addr block, SizeT size, Addr caller)
{
    if (options.heap)
        add_block(&allocated, block, size, caller);
}

void heap_free(Addr block)
{
    remove_block(&allocated, block);
}

void heap_lend(ThreadId tid, Addr block)
{
    uint64_t size;
    if (options.heap)
        lent[tid] = map_remove(&allocated, block, &size) ? (Long)size : -1;
}

void heap_take_back(ThreadId tid, Addr block, Bool freed)
{
    if (!options.heap || lent[tid] < 0)
        return;
    if (freed)
        meter_heap_changed(-lent[tid]);
    else
        *map_entry(&allocated, &tool_pool, block) = (uint64_t)lent[tid];
}

void heap_announce_block(ThreadId tid, Addr place, Addr block, SizeT size)
{
    if (options.heap && block && !allocator_is_running(tid))
        add_block(&announced, block, size, place);
}

void heap_announce_free(ThreadId tid, Addr block)
{
    if (options.heap && !allocator_is_running(tid))
        remove_block(&announced, block);
}

static void start(void)
{
    lent = pool_take(&tool_pool, VG_N_THREADS * sizeof *lent);
    allocator_watch();
}

static void forget_centres(UNUSED const Object *object)
{
    map_clear(&centres, &tool_pool);
}

/* A zero must not come of the allocator being invisible. */
static void check_visibility(void)
{
    const Object *own = objects_program();
    Bool is_static = True;
    for (const Object *object = objects; object; object = object->next)
        is_static &= !object->is_loader;
    if (!allocator_seen && is_static && !(own && own->has_symbols))
        problem_provisional_error(
            "heap", NULL,
            "--heap=yes cannot find the allocator of a static program without "
            "symbols; do not strip it");
}

const Extension heap_counting = {
    .start = start,
    .object_unloaded = forget_centres,
    .before_result = check_visibility,
};
