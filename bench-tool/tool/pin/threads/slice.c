/* Each block begins by leaving for the core if the budget is spent, and then takes its instructions
 * from it. The core's own quantum will not do: it counts backward jumps, so link order moves it. */
#include "tool/pin/threads/slice.h"

#include "include/benchgrind.h"
#include "tool/arch.h"
#include "tool/code/ir.h"
#include "tool/code/watch.h"
#include "tool/pin/helper.h"
#include "tool/pin/threads/clock.h"
#include "tool/pin/threads/futex.h"
#include "tool/pin/threads/schedule.h"
#include "tool/regions/meter.h"

enum {
    SLICE = 500000,
    PAUSES_PER_TURN = 16,

    /* Before a region, other threads get this long to come to rest: about what a start takes. */
    SETTLING_SLICE = 20000,
    SETTLING_ROUNDS = 5,
    MAX_SETTLINGS_SKIPPED = 4096,
};

/* A turn that is given up takes the host far longer than its few instructions. Without this, a
 * thread that spins while another sleeps would take minutes for each second. */
#define COST_OF_YIELD (5 * MICROSECOND)

static Bool counting;
static Word budget = SLICE;
static UInt pauses;

static Bool region_ahead; /* the holder has stopped to let the others settle */
static UInt settlers;
static ULong slices_spent;
static Bool came_back; /* from that, to run the same block again */
static Bool settled;   /* a region that this block opens gets a fresh schedule */
static UInt settlings_to_skip, last_skipped;

void slice_renew(void)
{
    budget = settlers > 0 ? SETTLING_SLICE : SLICE;
    pauses = 0;
}

void slice_thread_created(void)
{
    if (!counting)
        discard_all_translations();
    counting = True;
    if (task_count == 2)
        slice_renew();
}

void slice_give_up(Task *task)
{
    if (schedule_next_deadline() < NEVER)
        clock_reach(clock_now() + COST_OF_YIELD);
    slice_renew();
    schedule_yield(task);
}

/* Threads that never rest would make each entry of a small region slow, so they are left be for
 * longer and longer. */
static void settle(Task *task)
{
    UInt round = 0;
    settlers++;
    for (Bool busy = True;
         busy && round < SETTLING_ROUNDS && task == turn_holder && schedule_others_ready(task);) {
        ULong before = slices_spent + futex_wakes;
        schedule_yield(task);
        busy = ++round < 2 || slices_spent + futex_wakes != before;
    }
    settlers--;
    last_skipped =
        round < SETTLING_ROUNDS ? 0 : VG_MIN(2 * last_skipped + 1, MAX_SETTLINGS_SKIPPED);
    settlings_to_skip = last_skipped;
    came_back = True;
    slice_renew();
}

void slice_check(Task *task)
{
    if (budget >= 0)
        return;
    if (region_ahead) {
        region_ahead = False;
        settle(task);
    } else if (pauses >= PAUSES_PER_TURN) {
        slice_give_up(task);
    } else {
        slices_spent++;
        slice_renew();
        schedule_yield(task);
    }
}

/* Called at the start of a block that may open a region, and again if it left to settle. */
static void approach_region(void)
{
    const Aim *aim = meter_aim();
    settled = came_back;
    came_back = False;
    if (settled || aim->regions.count > 0 || aim->warm_up)
        return;
    if (!schedule_others_ready(turn_holder)) {
        settled = True;
        slice_renew();
    } else if (settlings_to_skip > 0) {
        settlings_to_skip--;
    } else {
        region_ahead = True;
        budget = -1;
    }
}

void slice_region_entered(void)
{
    if (settled) {
        slice_renew();
        futex_requeue_all();
    }
    settled = False;
}

static void count_pause(void)
{
    if (++pauses >= PAUSES_PER_TURN)
        budget = -1;
}

/* With its own counter at zero, the core goes straight on to poll for signals, and so to
 * slice_check(). */
void slice_thread_runs(ThreadId tid)
{
    static const Int none = 0;
    const Int offset = offsetof(VexGuestArchState, host_EvC_COUNTER);
    if (budget < 0)
        VG_(set_shadow_regs_area)(tid, 0, offset, sizeof none, (const UChar *)&none);
}

static Bool opens_region(const IRStmt *statement)
{
    const IRDirty *call = helper_call(statement, "marker");
    UChar kind = call ? (UChar)ir_constant_address(call->args[0]->Iex.Const.con) : 0;
    return kind == BENCHGRIND_MARKER_START || kind == BENCHGRIND_MARKER_BENCH_ENTER;
}

static Bool enters_function_region(const IRStmt *statement)
{
    const IRDirty *call = helper_call(statement, "enter");
    return call &&
           ((const Watcher *)ir_constant_address(call->args[0]->Iex.Const.con))->opens_regions;
}

typedef struct {
    Int first_mark, charge_before;
    Word instructions;
    Bool may_open_region;
} Survey;

/* A block that enters a watched function may be left and run again, with --whole-program=no. It is
 * charged past that point, so that it pays once. */
static Survey survey(const IRSB *block)
{
    Survey found = {0};
    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *statement = block->stmts[i];
        if (statement->tag == Ist_IMark && found.instructions++ == 0)
            found.charge_before = (found.first_mark = i) + 1;
        Bool enters = enters_function_region(statement);
        Bool reruns = statement->tag == Ist_Exit && statement->Ist.Exit.jk == Ijk_InvalICache &&
                      ir_constant_address(statement->Ist.Exit.dst) ==
                          block->stmts[found.first_mark]->Ist.IMark.addr;
        if (enters || (reruns && found.instructions == 1))
            found.charge_before = i + 1;
        found.may_open_region |= enters || opens_region(statement);
    }
    return found;
}

static IRExpr *load_budget(IRSB *out)
{
    return ir_load(out, IR_WORD, ir_word((HWord)&budget), 0);
}

static IRExpr *emit_check(IRSB *out, Addr start, Bool may_open_region)
{
    if (may_open_region)
        ir_call(out, NULL, "approach_region", approach_region, mkIRExprVec_0());
    IRExpr *left = load_budget(out);
    IROp below = VG_WORDSIZE == 8 ? Iop_CmpLT64S : Iop_CmpLT32S;
    IRExpr *spent = ir_bind(out, Ity_I1, IRExpr_Binop(below, left, ir_word(0)));
    addStmtToIRSB(out, IRStmt_Exit(spent, Ijk_Yield, ir_word(start)->Iex.Const.con, OFFSET_OF_IP));
    return left;
}

IRSB *slice_rewrite(IRSB *block)
{
    if (!counting)
        return block;
    Survey found = survey(block);
    IRSB *out = deepCopyIRSBExceptStmts(block);
    for (Int i = 0; i < block->stmts_used; i++) {
        addStmtToIRSB(out, block->stmts[i]);
        IRExpr *left = NULL;
        if (i == found.first_mark)
            left = emit_check(out, block->stmts[i]->Ist.IMark.addr, found.may_open_region);
        if (i + 1 == found.charge_before)
            ir_store(out, ir_word((HWord)&budget), 0,
                     ir_plus(out, left ? left : load_budget(out), -found.instructions));
    }
    if (out->jumpkind == Ijk_Yield) {
        ir_call(out, NULL, "count_pause", count_pause, mkIRExprVec_0());
        out->jumpkind = Ijk_Boring;
    }
    return out;
}
