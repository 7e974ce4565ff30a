/* RDTSC and RDTSCP read the virtual clock, as on a processor of 1 GHz with one core. */
#include "tool/pin/threads/readings.h"

#ifdef VGA_amd64

#include "tool/pin/helper.h"

static void read_with_core(VexGuestArchState *state, ULong ahead)
{
    ULong ticks = readings_ticks(ahead);
    state->guest_RAX = (UInt)ticks;
    state->guest_RDX = ticks >> 32;
    state->guest_RCX = 0;
}

static void redirect(IRDirty *call, void *helper, IRExpr **arguments)
{
    call->cee = mkIRCallee(0, "ticks", VG_(fnptr_to_fnentry)(helper));
    call->args = arguments;
}

void readings_rewrite(IRSB *block)
{
    /* Instructions are counted at the exit that follows them. */
    HWord ahead = 0;
    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *statement = block->stmts[i];
        IRDirty *call;
        if (statement->tag == Ist_IMark)
            ahead++;
        else if (statement->tag == Ist_Exit)
            ahead = 0;
        else if ((call = helper_call(statement, "amd64g_dirtyhelper_RDTSC")))
            redirect(call, readings_ticks, mkIRExprVec_1(mkIRExpr_HWord(ahead)));
        else if ((call = helper_call(statement, "amd64g_dirtyhelper_RDTSCP")))
            redirect(call, read_with_core, mkIRExprVec_2(IRExpr_GSPTR(), mkIRExpr_HWord(ahead)));
    }
}

#endif
