/* The C library's own getenv() runs and counts. But where it loads the address of the first
 * environment, it gets that of a list of the one variable that it seeks, or of none. Once the program
 * has added a variable the environment lies elsewhere, and is searched in full. */
#include "tool/pin/stack/getenv.h"

#include "tool/arch.h"
#include "tool/pin/arch/arch.h"
#include "tool/pin/helper.h"
#include "tool/pin/image.h"
#include "tool/pin/stack/strings.h"
#include "tool/pin/syscall.h"
#include "tool/symbols/centres.h"

#include <elf.h>

typedef struct {
    HChar *match, *end;
} ShortList;

static Bool is_static;
static HChar **first_environment;
static ShortList *short_lists; /* by thread */

void getenv_watch(HChar **variables, Addr scratch)
{
    is_static = image_auxiliary(AT_BASE)->value == 0;
    first_environment = variables;
    short_lists = (ShortList *)scratch;
}

static ShortList *own_list(void)
{
    ThreadId tid = VG_(get_running_tid)();
    return tid < SCRATCH_BYTES / sizeof(ShortList) ? &short_lists[tid] : NULL;
}

static void look_up(void)
{
    ShortList *list = own_list();
    const HChar *name = guest_string(guest_register(VG_(get_running_tid)(), first_argument_offset));
    if (!list || !name)
        return;
    SizeT length = VG_(strlen)(name);
    HChar **each = first_environment;
    while (*each && !(guest_readable((Addr)*each, length + 1) &&
                      VG_(strncmp)(*each, name, length) == 0 && (*each)[length] == '='))
        each++;
    list->match = *each;
}

static UWord narrow(UWord loaded)
{
    return loaded == (UWord)first_environment && own_list() ? (UWord)own_list() : loaded;
}

static Bool is_getenv(const Symbol *symbol)
{
    if (!symbol->name || !VG_STREQ(symbol->name, "getenv"))
        return False;
    return is_static || (symbol->object->identity && !symbol->object->is_loader);
}

static IRSB *narrow_loads(const IRSB *block)
{
    IRSB *out = deepCopyIRSBExceptStmts(block);
    for (Int i = 0; i < block->stmts_used; i++) {
        IRStmt *statement = block->stmts[i];
        IRExpr *value = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
        if (value && value->tag == Iex_Load && value->Iex.Load.ty == IR_WORD)
            ir_call(out, NULL, "narrow", narrow, mkIRExprVec_1(ir_bind(out, IR_WORD, value)))->tmp =
                statement->Ist.WrTmp.tmp;
        else
            addStmtToIRSB(out, statement);
    }
    return out;
}

IRSB *getenv_rewrite(IRSB *block, UNUSED const VexGuestLayout *layout)
{
    Addr address = block_address(block);
    Symbol symbol = symbol_at(address);
    if (!is_getenv(&symbol))
        return block;
    block = narrow_loads(block);
    return address == symbol.start ? helper_call_first(block, look_up, mkIRExprVec_0()) : block;
}
