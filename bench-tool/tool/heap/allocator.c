/* Knows the allocator's functions by name, and what each does with its arguments. */
#include "tool/heap/allocator.h"

#include "tool/code/recorder.h"
#include "tool/code/watch.h"
#include "tool/heap/heap.h"
#include "tool/memory.h"
#include "tool/regions/meter.h"

/* Arguments are numbered from 1, and 0 is none. */
typedef struct {
    const HChar *pattern;
    UChar size, count; /* it allocates their product */
    UChar frees;       /* the block that it frees, or moves if it allocates too */
    UChar stores;      /* where it puts the block, if it returns an error code */
} Routine;

/* The first that matches is taken. jemalloc's and tcmalloc's prefixes are skipped. */
static const Routine routines[] = {
    {"malloc", .size = 1},
    {"calloc", .size = 2, .count = 1},
    {"realloc", .size = 2, .frees = 1},
    {"reallocarray", .size = 3, .count = 2, .frees = 1},
    {"free", .frees = 1},
    {"cfree", .frees = 1},
    {"free_sized", .frees = 1},
    {"free_aligned_sized", .frees = 1},
    {"memalign", .size = 2},
    {"aligned_alloc", .size = 2},
    {"posix_memalign", .size = 3, .stores = 1},
    {"valloc", .size = 1},
    {"pvalloc", .size = 1},
    /* operator new and new[], delete and delete[], but not their placement forms */
    {"_Zn??", .size = 1},
    {"_Zn??RKSt9nothrow_t", .size = 1},
    {"_Zn??St11align_val_t*", .size = 1},
    {"_Zd?Pv", .frees = 1},
    {"_Zd?Pv?", .frees = 1},
    {"_Zd?PvRKSt9nothrow_t", .frees = 1},
    {"_Zd?Pv*St11align_val_t*", .frees = 1},
    /* jemalloc */
    {"mallocx", .size = 1},
    {"rallocx", .size = 2, .frees = 1},
    {"dallocx", .frees = 1},
    {"sdallocx", .frees = 1},
    /* mimalloc */
    {"mi_malloc", .size = 1},
    {"mi_malloc_small", .size = 1},
    {"mi_malloc_aligned", .size = 1},
    {"mi_zalloc", .size = 1},
    {"mi_zalloc_small", .size = 1},
    {"mi_zalloc_aligned", .size = 1},
    {"mi_new", .size = 1},
    {"mi_new_nothrow", .size = 1},
    {"mi_new_aligned", .size = 1},
    {"mi_calloc", .size = 2, .count = 1},
    {"mi_calloc_aligned", .size = 2, .count = 1},
    {"mi_mallocn", .size = 2, .count = 1},
    {"mi_realloc", .size = 2, .frees = 1},
    {"mi_realloc_aligned", .size = 2, .frees = 1},
    {"mi_reallocn", .size = 3, .count = 2, .frees = 1},
    {"mi_heap_malloc", .size = 2},
    {"mi_heap_zalloc", .size = 2},
    {"mi_heap_calloc", .size = 3, .count = 2},
    {"mi_heap_realloc", .size = 3, .frees = 2},
    {"mi_free", .frees = 1},
    {"mi_free_size", .frees = 1},
    {"mi_free_aligned", .frees = 1},
    {"mi_free_size_aligned", .frees = 1},
};

static const HChar *const prefixes[] = {"je_", "_rjem_", "tc_", "__libc_"};

/* Each thread's outermost call; its address is 0 when there is none. */
static Call *calls;

static const Routine *routine_named(const HChar *symbol)
{
    HChar name[64];
    for (UInt i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (VG_(strncmp)(symbol, prefixes[i], VG_(strlen)(prefixes[i])) == 0)
            symbol += VG_(strlen)(prefixes[i]);
    SizeT length = VG_(strcspn)(symbol, "@");
    if (length >= sizeof name)
        return NULL;
    VG_(strlcpy)(name, symbol, length + 1);
    for (UInt i = 0; i < sizeof routines / sizeof *routines; i++)
        if (*name == *routines[i].pattern && VG_(string_match)(routines[i].pattern, name))
            return &routines[i];
    return NULL;
}

static void *match(const Symbol *symbol, Addr address)
{
    if (!symbol->name || address != symbol->start || symbol->is_ifunc || symbol->object->is_loader)
        return NULL;
    const Routine *routine = routine_named(symbol->name);
    for (const HChar **alias = symbol->aliases; !routine && alias && *alias; alias++)
        routine = routine_named(*alias);
    return (void *)routine;
}

static void tell_layout(NoteKind kind, ULong payload)
{
    if (simulator.layout)
        recorder_note(kind, payload);
}

static UWord argument(const Call *call, UChar number, UWord otherwise)
{
    return number ? call->arguments[number - 1] : otherwise;
}

/* A block is given up before the call, as another thread may be handed it before the call ends. */
static Bool enter(ThreadId tid, void *data, const Call *call)
{
    const Routine *routine = data;
    if (allocator_is_running(tid))
        return False;
    calls[tid] = *call;
    tell_layout(NOTE_ALLOCATOR_ENTER, 0);
    Addr old = argument(call, routine->frees, 0);
    if (old && routine->size) {
        heap_lend(tid, old);
    } else if (old) {
        heap_free(old);
        tell_layout(NOTE_BLOCK_FREED, old);
    }
    return True;
}

static void finish_allocation(ThreadId tid, const Routine *routine, const Call *call, UWord result)
{
    Addr old = argument(call, routine->frees, 0), block = result;
    UWord size = argument(call, routine->size, 0), count = argument(call, routine->count, 1);
    if (routine->stores)
        block = (Int)result == 0 ? *(const Addr *)argument(call, routine->stores, 0) : 0;

    /* realloc to nothing frees; any other failure leaves the old block as it was. */
    Bool old_is_gone = block != 0 || size == 0 || count == 0;
    if (old)
        heap_take_back(tid, old, old_is_gone);
    if (old && old_is_gone && old != block)
        tell_layout(NOTE_BLOCK_FREED, old);
    if (!block)
        return;
    heap_allocate(block, size * count, call->return_address - 1);
    tell_layout(NOTE_OPERAND, size * count);
    tell_layout(old == block ? NOTE_BLOCK_RESIZED : NOTE_BLOCK, block);
}

static void leave(ThreadId tid, void *data, const UWord *result)
{
    const Routine *routine = data;
    if (routine->size && result)
        finish_allocation(tid, routine, &calls[tid], *result);
    calls[tid].address = 0;
    tell_layout(NOTE_ALLOCATOR_LEAVE, 0);
}

Bool allocator_is_running(ThreadId tid)
{
    return calls && calls[tid].address != 0;
}

static void thread_created(UNUSED ThreadId parent, ThreadId child)
{
    calls[child].address = 0;
}

static void thread_runs(ThreadId tid)
{
    static ThreadId last;
    if (tid != last)
        tell_layout(allocator_is_running(tid) ? NOTE_ALLOCATOR_ENTER : NOTE_ALLOCATOR_LEAVE, 0);
    last = tid;
}

void allocator_watch(void)
{
    static const Watcher watcher = {match, enter, leave, False};
    static const Extension threads = {.thread_created = thread_created, .thread_runs = thread_runs};
    if (calls)
        return;
    calls = pool_take(&tool_pool, VG_N_THREADS * sizeof *calls);
    watch_add(&watcher);
    extension_add(&threads);
}
