/* --sim=cpu: feeds the processor model, and charges for system calls. */
#include "tool/cpu/cpu.h"

#include "tool/code/recorder.h"
#include "tool/cpu/describe.h"
#include "tool/cpu/faults.h"
#include "tool/memory.h"
#include "tool/output/json.h"
#include "tool/problems.h"
#include "tool/regions/meter.h"

/* What a thread's system call turned out to cost. It is booked when the thread runs again, since
 * other threads, in other regions, may run while it waits. */
typedef struct {
    Origin origin;
    Ticks time;
    UWord faults;
} Bill;

static Core core;
static Bill *bills;

static void run_chunk(UNUSED Simulator *owner, UNUSED Machine *machine, const Chunk *chunk,
                      const Entry *real)
{
    core_run(&core, chunk, real);
    faults_find(&core);
}

static void start(void)
{
    simulator.processor = run_chunk;
    bills = pool_take(&tool_pool, VG_N_THREADS * sizeof *bills);
    faults_start(simulator.pool);
}

static void run_begins(UNUSED ThreadId tid, Machine *machine)
{
    static const Machine *last;
    if (machine && machine != last)
        faults_review();
    last = machine;
    if (machine)
        core_restart(&core, &simulator, machine);
}

static void before_credit(Addr next)
{
    if (simulator.machine)
        core_settle(&core, next);
}

/* Valgrind hides the vDSO, which natively answers these without entering the kernel. */
static Bool answered_by_vdso(UInt number, const UWord *arguments)
{
    Int clock = (Int)arguments[0];
    if (number == __NR_clock_gettime || number == __NR_clock_getres)
        return clock >= 0 && clock != VKI_CLOCK_PROCESS_CPUTIME_ID &&
               clock != VKI_CLOCK_THREAD_CPUTIME_ID;
    return number == __NR_gettimeofday || number == __NR_time || number == __NR_getcpu;
}

static Bool returns_bytes_copied(UInt number)
{
    switch (number) {
    case __NR_read:
    case __NR_write:
    case __NR_pread64:
    case __NR_pwrite64:
    case __NR_readv:
    case __NR_writev:
    case __NR_preadv:
    case __NR_pwritev:
    case __NR_sendto:
    case __NR_recvfrom:
    case __NR_sendmsg:
    case __NR_recvmsg:
    case __NR_sendfile:
        return True;
    default:
        return False;
    }
}

static void before_syscall(ThreadId tid, UInt number, UWord *arguments)
{
    recorder_drain();
    bills[tid].origin = core.origin;
    if (!simulator.machine)
        return;
    if (answered_by_vdso(number, arguments))
        core_pause(&core, core.origin, METRIC_WORK_CYCLES, VDSO_CALL);
    else
        core_pause(&core, core.origin, METRIC_KERNEL_CYCLES, SYSTEM_CALL);
}

static void after_syscall(ThreadId tid, UInt number, UWord *arguments, SysRes result)
{
    if (sr_isError(result))
        return;
    recorder_drain();
    Bill *bill = &bills[tid];
    Learned *learned = simulator.machine ? core.learned : NULL;
    bill->faults = faults_follow_call(tid, learned, number, arguments, sr_Res(result));
    bill->time = (Ticks)bill->faults * PAGE_FILLED;
    if (returns_bytes_copied(number))
        bill->time = (Ticks)sr_Res(result) * TICKS_PER_CYCLE / KERNEL_BYTES_PER_CYCLE;
}

static void thread_runs(ThreadId tid)
{
    Bill *bill = &bills[tid];
    if (bill->time != 0 && simulator.machine) {
        recorder_drain();
        tally_count(&core.tally, bill->origin, METRIC_PAGE_FAULTS, bill->faults);
        core_pause(&core, bill->origin, METRIC_KERNEL_CYCLES, bill->time);
    }
    bill->time = 0;
}

static void warn_of_unknown_operations(const Costs *costs, const HChar *region)
{
    uint64_t values[METRIC_COUNT];
    costs_metrics(costs, values);
    ULong unknown = values[METRIC_UNKNOWN_OPERATIONS], all = values[METRIC_INSTRUCTIONS];
    if (100 * unknown > all)
        problem_warning("unknown_operations", region,
                        "the processor model has no latency for %llu of the %llu instructions in "
                        "%s%s%s, and charged %d cycles for each; check modelled_cycles there "
                        "against `benchgrind time`",
                        unknown, all, region ? "region \"" : "the program", region ? region : "",
                        region ? "\"" : "", UNKNOWN_CYCLES);
}

static void before_result(void)
{
    warn_of_unknown_operations(&meter_total, NULL);
    for (size_t i = 0; i < regions_listed.count; i++)
        warn_of_unknown_operations(&regions_listed.items[i]->costs, regions_listed.items[i]->name);
}

static void write_models(Json *json)
{
    json_number(json, "cpu", CPU_MODEL_VERSION);
}

const Extension processor_model = {
    .start = start,
    .describe = describe_segment,
    .thread_runs = thread_runs,
    .before_syscall = before_syscall,
    .after_syscall = after_syscall,
    .run_begins = run_begins,
    .before_credit = before_credit,
    .before_result = before_result,
    .write_models = write_models,
};
