/* Empties the ledgers into accounts whenever their aim changes. */
#include "tool/regions/meter.h"

#include "tool/code/counters.h"
#include "tool/code/recorder.h"
#include "tool/extension.h"
#include "tool/memory.h"
#include "tool/options.h"

Simulator simulator;
Columns meter_columns;
Costs meter_total;
const Costs *meter_startup;

static Aim current;
static ThreadId current_tid;
static Machine *outside;
static Bool machine_for_each;

static Machine *new_machine(void)
{
    return pool_take(&tool_pool, sizeof(Machine));
}

Machine *meter_machine(Region *owner)
{
    if (!owner)
        return options.whole_program ? outside : NULL;
    if (!owner->machine)
        owner->machine = machine_for_each ? new_machine() : outside;
    return owner->machine;
}

void meter_retire_machine(Region *owner)
{
    Machine *machine = owner->machine;
    owner->machine = NULL;
    if (machine && machine != outside && machine != simulator.machine)
        hierarchy_release(&machine->caches, simulator.pool);
}

void meter_start(Bool own_machines)
{
    meter_columns = columns_of(options_metric_groups());
    machine_for_each = own_machines;
    outside = new_machine();
}

const Aim *meter_aim(void)
{
    return &current;
}

static void credit(Costs *costs)
{
    account_credit(&costs->by_centre, &tool_pool, &meter_columns, &counters_ledger);
    account_credit(&costs->by_centre, &tool_pool, &meter_columns, &simulator.by_centre);
    account_credit(&costs->by_node, &tool_pool, &meter_columns, &simulator.by_node);
}

void meter_settle(void)
{
    static ULong settled;
    recorder_drain();
    if (current_tid != VG_INVALID_THREADID)
        EXTENSIONS_CALL(before_credit, VG_(get_IP)(current_tid));
    ULong instructions = counters_harvest();
    if (current.warm_up)
        *current.warm_up += instructions - settled;
    settled = instructions;

    if (options.whole_program)
        credit(&meter_total);
    for (size_t i = 0; i < current.regions.count; i++)
        credit(&current.regions.items[i]->costs);
    ledger_clear(&counters_ledger);
    ledger_clear(&simulator.by_centre);
    ledger_clear(&simulator.by_node);
}

static Bool same_aim(const Aim *a, const Aim *b)
{
    return a->owner == b->owner && a->warm_up == b->warm_up &&
           a->regions.count == b->regions.count &&
           VG_(memcmp)(a->regions.items, b->regions.items, a->regions.count * sizeof(Region *)) ==
               0;
}

static void begin_run(ThreadId tid, Machine *machine)
{
    if (machine != simulator.machine || simulator.processor)
        recorder_drain();
    simulator_select(&simulator, machine);
    if (tid != current_tid)
        recorder_note(NOTE_THREAD, tid);
    current_tid = tid;
    EXTENSIONS_CALL(run_begins, tid, machine);
}

void meter_turn(ThreadId tid, Aim *aim, Bool always)
{
    if (always || !same_aim(aim, &current))
        meter_settle();
    Regions spare = current.regions;
    current = *aim;
    aim->regions = spare;
    for (size_t i = 0; i < current.regions.count; i++)
        region_list(current.regions.items[i]);
    Machine *machine = meter_machine(current.owner);
    if (machine != simulator.machine || tid != current_tid)
        begin_run(tid, machine);
}

void meter_begin_total(void)
{
    static Costs startup;
    meter_settle();
    startup = meter_total;
    meter_startup = &startup;
    meter_total = (Costs){0};
    if (machine_for_each) {
        outside = new_machine();
        begin_run(current_tid, meter_machine(current.owner));
    }
}

void meter_forget_costs(void)
{
    costs_clear(&meter_total);
    meter_startup = NULL;
    regions_forget_costs();
}

static void move_heap_level(Costs *costs, Long bytes)
{
    costs->heap_level += bytes;
    if (costs->heap_level > costs->heap_peak)
        costs->heap_peak = costs->heap_level;
}

void meter_heap_changed(Long bytes)
{
    move_heap_level(&meter_total, bytes);
    for (size_t i = 0; i < current.regions.count; i++)
        move_heap_level(&current.regions.items[i]->costs, bytes);
}
