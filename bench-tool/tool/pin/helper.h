/* Finds and replaces the helpers by which VEX runs instructions that ask the host something. */
#ifndef BG_TOOL_PIN_HELPER_H
#define BG_TOOL_PIN_HELPER_H

#include "tool/core.h"

/* The statement's call, if it calls a helper whose name matches the glob; otherwise NULL. */
static inline IRDirty *helper_call(const IRStmt *statement, const HChar *pattern)
{
    IRDirty *call = statement->tag == Ist_Dirty ? statement->Ist.Dirty.details : NULL;
    return call && VG_(string_match)(pattern, call->cee->name) ? call : NULL;
}

/* Makes such calls go to `function`, with the same arguments, result and effects. */
static inline void helper_replace(IRSB *block, const HChar *pattern, void *function)
{
    for (Int i = 0; i < block->stmts_used; i++) {
        IRDirty *call = helper_call(block->stmts[i], pattern);
        if (call)
            call->cee = mkIRCallee(call->cee->regparms, "pinned", VG_(fnptr_to_fnentry)(function));
    }
}

#endif
