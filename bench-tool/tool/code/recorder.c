/* Keeps the trace's buffer from overflowing, and turns tracing on and off. */
#include "tool/code/recorder.h"

#include "tool/arch.h"
#include "tool/code/shared.h"
#include "tool/code/worker.h"
#include "tool/memory.h"
#include "tool/options.h"
#include "tool/regions/scope.h"

enum {
    /* What this thread simulates itself should stay in its cache. What goes to the worker should be
     * worth waking it for, so it goes only when regions have not changed for a while. */
    OWN_BATCH = 8192,
    WORKER_BATCH = 65536,
    OWN_BATCHES_FIRST = 16,

    QUANTUM = 100000, /* the most blocks that run before the tool hears of it */
    BUFFER_ENTRIES = 2 * WORKER_BATCH + QUANTUM * (UNCHECKED_STATEMENTS + 4),

    /* Turning tracing off and on again translates everything twice. It is turned off only when the
     * idle tracing has cost about as much. */
    IDLE_BLOCKS = 1000000,
    IDLE_BLOCKS_PER_TRANSLATION = 10000,
};

static Entry *buffers[WORKER_BATCHES];
static UInt buffer_in_use, batches_since_drain;
static Bool tracing;
static ULong translations, last_needed;

Bool recorder_may_switch(void)
{
    return options.sim != SIM_NONE && !options.whole_program && options.detail != DETAIL_STACKS;
}

Bool recorder_is_tracing(void)
{
    return tracing;
}

static void begin_batch(UInt buffer, UInt entries)
{
    if (!buffers[buffer])
        buffers[buffer] = memory_map(BUFFER_ENTRIES * sizeof(Entry));
    buffer_in_use = buffer;
    shared.trace_next = buffers[buffer];
    shared.trace_limit = buffers[buffer] + entries;
}

void recorder_start(void)
{
    begin_batch(0, OWN_BATCH);
    tracing = recorder_may_switch() ? scope_any_measured()
                                    : options.sim != SIM_NONE || options.detail == DETAIL_STACKS;
}

void recorder_need_trace(void)
{
    last_needed = 0;
    if (tracing || !recorder_may_switch())
        return;
    tracing = True;
    translations = 0;
    shared.must_retranslate = True;
}

static void discard_translations(void)
{
    VG_(discard_translations)(VKI_PAGE_SIZE, (Addr)-2 * VKI_PAGE_SIZE, "benchgrind");
}

void recorder_retranslate(void)
{
    if (shared.must_retranslate)
        discard_translations();
    shared.must_retranslate = False;
}

static SizeT entries_written(void)
{
    return (SizeT)(shared.trace_next - buffers[buffer_in_use]);
}

static void simulate_here(void)
{
    worker_wait(0);
    simulator_run(&simulator, buffers[buffer_in_use], entries_written());
    begin_batch(0, OWN_BATCH);
}

void recorder_hand_over(void)
{
    if (batches_since_drain < OWN_BATCHES_FIRST || !worker_available()) {
        batches_since_drain++;
        simulate_here();
        return;
    }
    worker_submit(buffers[buffer_in_use], entries_written());
    worker_wait(WORKER_BATCHES - 1);
    begin_batch((buffer_in_use + 1) % WORKER_BATCHES, WORKER_BATCH);
}

void recorder_wait(void)
{
    worker_wait(0);
}

void recorder_drain(void)
{
    simulate_here();
    batches_since_drain = 0;
}

void recorder_note(NoteKind kind, ULong payload)
{
    *shared.trace_next++ = note_entry(kind, payload);
    if (shared.trace_next > shared.trace_limit)
        recorder_hand_over();
}

void recorder_thread_runs(ThreadId tid)
{
    const Addr base = (Addr)&shared + SHARED_BIAS;
    VG_(set_shadow_regs_area)(tid, 1, SHADOW_BASE, sizeof base, (const UChar *)&base);

    /* Newer Valgrinds let the user lengthen the quantum. */
    const Int offset = offsetof(VexGuestArchState, host_EvC_COUNTER), longest = QUANTUM;
    Int blocks;
    VG_(get_shadow_regs_area)(tid, (UChar *)&blocks, 0, offset, sizeof blocks);
    if (blocks > longest)
        VG_(set_shadow_regs_area)(tid, 0, offset, sizeof longest, (const UChar *)&longest);
}

void recorder_block_translated(void)
{
    translations++;
}

void recorder_thread_stops(ULong blocks_run)
{
    shared.must_retranslate = False;
    if (shared.trace_next > shared.trace_limit)
        recorder_hand_over();
    if (!tracing || !recorder_may_switch())
        return;
    if (last_needed == 0 || scope_any_measured())
        last_needed = blocks_run;
    if (blocks_run - last_needed > IDLE_BLOCKS + IDLE_BLOCKS_PER_TRANSLATION * translations) {
        tracing = False;
        discard_translations();
    }
}
