/* Cuts the trace into chunks, and hands each to the models in turn. */
#include "sim/simulator.h"

_Static_assert(METRIC_I1_MISSES + SITE_WRITE == METRIC_D1_WRITE_MISSES &&
                   METRIC_LL_INSTRUCTION_MISSES + SITE_WRITE == METRIC_LL_WRITE_MISSES,
               "a SiteKind selects its metric");

/* Borrowing the caches and giving them back costs about as much as this many entries save. */
enum { ENTRIES_WORTH_BORROWING = 8192 };

/* The layout pin's code addresses fit a fetch as they are. */
static const uint64_t no_shift[CODE_WINDOWS];

void simulator_init(Simulator *simulator)
{
    simulator->by_centre.pool = simulator->by_node.pool = simulator->pool;
}

void simulator_select(Simulator *simulator, Machine *machine)
{
    if (machine == simulator->machine)
        return;
    resident_give_back(&simulator->resident, simulator->pool);
    simulator->machine = machine;
    simulator->entries_on_machine = 0;
    if (simulator->layout)
        layout_select(simulator->layout, machine ? &machine->places : NULL);
    if (machine && simulator->run_caches && !machine->caches.ll.tags)
        hierarchy_init(&machine->caches, simulator->pool, &simulator->geometries);
}

static void book_allocations(Simulator *simulator, const Entry *entries, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        if (__builtin_expect(!entry_is_note(entries[at]), 1))
            continue;
        uint64_t payload = entry_address(entries[at]);
        if (note_kind(entries[at]) == NOTE_OPERAND) {
            simulator->operand = payload;
        } else if (note_kind(entries[at]) == NOTE_ALLOCATION) {
            Centre centre = (Centre)simulator->operand;
            simulator_book(simulator, at, centre, METRIC_ALLOCATIONS, 1);
            simulator_book(simulator, at, centre, METRIC_ALLOCATED_BYTES, payload);
        }
    }
}

/* By cost centre, or by the key that `key_of_entry` gives. Neighbours mostly share theirs, so they
 * are first added up in the fields of a word. */
static inline void book_misses(Simulator *simulator, Ledger *ledger, const uint32_t *key_of_entry,
                               size_t count)
{
    for (const Miss *miss = simulator->misses, *end = miss + count; miss < end;) {
        const uint32_t key = key_of_entry ? key_of_entry[miss->position] : miss->centre;
        uint64_t l1 = 0, ll = 0;
        do {
            l1 += UINT64_C(1) << 16 * miss->kind;
            ll += (uint64_t)miss->missed_ll << 16 * miss->kind;
        } while (++miss < end &&
                 (key_of_entry ? key_of_entry[miss->position] : miss->centre) == key);
        uint64_t *counts = ledger_row(ledger, key);
        for (int kind = SITE_FETCH; kind <= SITE_WRITE; kind++) {
            counts[METRIC_I1_MISSES + kind] += (uint16_t)(l1 >> 16 * kind);
            counts[METRIC_LL_INSTRUCTION_MISSES + kind] += (uint16_t)(ll >> 16 * kind);
        }
    }
}

static void run_models(Simulator *simulator, const Entry *entries, size_t count, bool placed)
{
    const Program *program = simulator->program;
    Chunk chunk = {entries, count, program->sites,
                   simulator->layout ? no_shift : program->window_shift};
    if (simulator->layout && !placed) {
        layout_place(simulator->layout, program, entries, count, simulator->placed);
        chunk.entries = simulator->placed;
    }
    Cache *l1 = simulator->machine->caches.l1;
    simulator->entries_on_machine += count;
    if (!simulator->resident.l1 && simulator->entries_on_machine > ENTRIES_WORTH_BORROWING &&
        resident_suits(l1))
        resident_borrow(&simulator->resident, l1);
    size_t misses = simulator->run_caches(&simulator->machine->caches, &simulator->resident,
                                          simulator->pool, &chunk, simulator->misses);
    book_misses(simulator, &simulator->by_centre, NULL, misses);
    if (simulator->call_tree)
        book_misses(simulator, &simulator->by_node, simulator->node_of_entry, misses);
    if (simulator->processor)
        simulator->processor(simulator, simulator->machine, &chunk, entries);
}

static void follow_notes(Layout *layout, const Entry *entries, size_t count)
{
    for (size_t at = 0; at < count; at++)
        if (entry_is_note(entries[at]))
            layout_follow(layout, entries[at]);
}

static void run_chunk(Simulator *simulator, const Entry *entries, size_t count, bool placed)
{
    if (simulator->call_tree)
        call_tree_walk(simulator->call_tree, simulator->program, entries, count,
                       &simulator->by_node, simulator->node_of_entry);
    if (simulator->counts_allocations)
        book_allocations(simulator, entries, count);
    if (simulator->machine && simulator->run_caches)
        run_models(simulator, entries, count, placed);
    else if (simulator->layout && !placed)
        follow_notes(simulator->layout, entries, count);
}

static bool begins_chunk(const Program *program, Entry entry)
{
    if (entry_is_fetch(entry))
        return program->sites[fetch_site(entry)].first;
    return entry_is_note(entry) && note_kind(entry) != NOTE_SKIPPED;
}

static void run_chunks(Simulator *simulator, const Entry *entries, size_t count, bool placed)
{
    while (count > 0) {
        size_t taken = count;
        if (taken > CHUNK_ENTRIES)
            for (taken = CHUNK_ENTRIES; !begins_chunk(simulator->program, entries[taken]);)
                taken--;
        run_chunk(simulator, entries, taken, placed);
        entries += taken;
        count -= taken;
    }
}

void simulator_run(Simulator *simulator, const Entry *entries, size_t count)
{
    run_chunks(simulator, entries, count, false);
}

void simulator_place(Simulator *simulator, Entry *entries, size_t count)
{
    if (simulator->machine)
        layout_place(simulator->layout, simulator->program, entries, count, entries);
    else
        follow_notes(simulator->layout, entries, count);
}

void simulator_run_placed(Simulator *simulator, const Entry *entries, size_t count)
{
    run_chunks(simulator, entries, count, true);
}
