/* Follows values through flat IR, and tells the builder what each instruction does with them.
 *
 * VEX has already forwarded registers, folded constants and deleted dead code, so some instructions
 * have no statement left. They still take their place in the front end. */
#include "tool/cpu/describe.h"

#include "sim/cpu/builder.h"
#include "tool/code/ir.h"
#include "tool/cpu/guest.h"
#include "tool/cpu/operations.h"
#include "tool/memory.h"

typedef struct {
    Ready ready;
    IRTemp source;      /* the temporary of which it is a plain copy, or itself */
    Bool stack_pointer; /* plus a constant: the front end works those out */
    Bool indexed;       /* is more than a register or a loaded word, plus a constant */
} Temporary;

typedef struct {
    const IRSB *code;
    const DecodedSegment *segment;
    Builder *builder;
    Temporary *temporaries;
    Ready constant;

    Int statement;
    const Action *next_action;
    UInt last_access;

    /* The current instruction. */
    Int mark;
    const UChar *bytes;
    UInt length;
    Bool vector, atomic;
    Repetition repetition;
} Describer;

static IRType type_of(const Describer *describer, const IRExpr *value)
{
    return typeOfIRExpr(describer->code->tyenv, value);
}

static Temporary *temporary_of(Describer *describer, const IRExpr *atom)
{
    return &describer->temporaries[atom->Iex.RdTmp.tmp];
}

static Ready *ready_of(Describer *describer, const IRExpr *atom)
{
    return atom->tag == Iex_RdTmp ? &temporary_of(describer, atom)->ready : &describer->constant;
}

/* `atoms` ends with NULL. A choice follows the comparison that it rests on, as `cmov` does `cmp`.
 */
static Ready compute(Describer *describer, Operation operation, IRExpr *const *atoms)
{
    Ready result = {0};
    for (; *atoms; atoms++) {
        Ready *input = ready_of(describer, *atoms);
        if (operation != OP_MOVE && input != &describer->constant &&
            type_of(describer, *atoms) == Ity_I1)
            builder_complete(input);
        builder_join(describer->builder, &result, input);
    }
    builder_operate(describer->builder, &result, operation);
    return result;
}

/* ---- Memory ---- */

/* A write that the decoder merged with a read has the read's entry. */
static uint16_t next_entry(Describer *describer)
{
    const Action *end = describer->segment->actions + describer->segment->action_count;
    while (describer->next_action < end &&
           describer->next_action->statement <= describer->statement) {
        const Action *action = describer->next_action++;
        if (action->kind == ACTION_ACCESS)
            describer->last_access = action->site;
    }
    return (uint16_t)describer->last_access;
}

static LoadKind load_kind(Describer *describer, const IRExpr *address, IRType type)
{
    if (describer->vector)
        return LOAD_VECTOR;
    Bool word = type == Ity_I32 || type == Ity_I64;
    return word && address->tag == Iex_RdTmp && !temporary_of(describer, address)->indexed
               ? LOAD_RENAMED
               : LOAD_INTEGER;
}

static Ready load(Describer *describer, const IRExpr *address, LoadKind kind)
{
    return builder_load(describer->builder, ready_of(describer, address), next_entry(describer),
                        kind);
}

static void store(Describer *describer, const IRExpr *address, Ready *data)
{
    builder_store(describer->builder, ready_of(describer, address), data, next_entry(describer));
}

/* ---- Registers ---- */

static void write_register(Describer *describer, Register target, Ready *value)
{
    Builder *builder = describer->builder;
    if (!target.partial) {
        builder_write(builder, target.slot, value);
        return;
    }
    Ready whole = {0}, rest = builder_read(builder, target.slot);
    builder_join(builder, &whole, &rest);
    builder_join(builder, &whole, value);
    builder_write(builder, target.slot, &whole);
}

static Register array_register(const IRRegArray *array)
{
    Register whole = register_at(array->base, array->elemTy);
    whole.partial = False;
    return whole;
}

/* ---- Expressions ---- */

static void assign_binary(Describer *describer, Temporary *result, const IRExpr *value)
{
    IROp op = value->Iex.Binop.op;
    const IRExpr *left = value->Iex.Binop.arg1, *right = value->Iex.Binop.arg2;
    result->indexed = True;
    if ((op == IR_OP(Add) || op == IR_OP(Sub)) && left->tag == Iex_RdTmp &&
        right->tag == Iex_Const) {
        result->stack_pointer = temporary_of(describer, left)->stack_pointer;
        result->indexed = temporary_of(describer, left)->indexed;
    }
    Operation operation = result->stack_pointer ? OP_MOVE : operation_of_primitive(op);
    result->ready = compute(describer, operation,
                            (IRExpr *[]){value->Iex.Binop.arg1, value->Iex.Binop.arg2, NULL});
}

/* A load widens what it reads at no cost, and so does any write to a 32-bit register. */
static Operation unary_operation(const Describer *describer, IROp op)
{
    if (op < Iop_8Uto16 || op > Iop_32Sto64 || op == Iop_32Uto64)
        return operation_of_primitive(op);
    return describer->builder->current.loads ? OP_MOVE : OP_INTEGER;
}

static Ready evaluate(Describer *describer, IRExpr *value)
{
    switch (value->tag) {
    case Iex_GetI:
        return builder_read(describer->builder, array_register(value->Iex.GetI.descr).slot);
    case Iex_Load:
        return load(describer, value->Iex.Load.addr,
                    load_kind(describer, value->Iex.Load.addr, value->Iex.Load.ty));
    case Iex_Unop:
        return compute(describer, unary_operation(describer, value->Iex.Unop.op),
                       (IRExpr *[]){value->Iex.Unop.arg, NULL});
    case Iex_Triop: {
        const IRTriop *call = value->Iex.Triop.details;
        return compute(describer, operation_of_primitive(call->op),
                       (IRExpr *[]){call->arg1, call->arg2, call->arg3, NULL});
    }
    case Iex_Qop: {
        const IRQop *call = value->Iex.Qop.details;
        return compute(describer, operation_of_primitive(call->op),
                       (IRExpr *[]){call->arg1, call->arg2, call->arg3, call->arg4, NULL});
    }
    case Iex_ITE:
        return compute(
            describer, OP_INTEGER,
            (IRExpr *[]){value->Iex.ITE.cond, value->Iex.ITE.iftrue, value->Iex.ITE.iffalse, NULL});
    case Iex_CCall:
        return compute(describer, operation_of_helper(value->Iex.CCall.cee), value->Iex.CCall.args);
    default:
        return *ready_of(describer, value);
    }
}

static void assign(Describer *describer, Temporary *result, IRExpr *value)
{
    if (value->tag == Iex_Get) {
        Register source = register_at(value->Iex.Get.offset, value->Iex.Get.ty);
        result->ready = builder_read(describer->builder, source.slot);
        result->stack_pointer = source.stack_pointer;
    } else if (value->tag == Iex_RdTmp) {
        *result = *temporary_of(describer, value);
    } else if (value->tag == Iex_Binop) {
        assign_binary(describer, result, value);
    } else {
        result->ready = evaluate(describer, value);
    }
}

/* ---- Statements ---- */

/* The registers that a helper reads and writes itself, as the AES instructions' do. */
static void follow_effects(Describer *describer, const IRDirty *call, Ready *value,
                           IREffect skipped)
{
    for (Int i = 0; i < call->nFxState; i++) {
        Register place = register_at(call->fxState[i].offset, Ity_INVALID);
        if (call->fxState[i].fx == skipped)
            continue;
        Ready old = builder_read(describer->builder, place.slot);
        if (skipped == Ifx_Write)
            builder_join(describer->builder, value, &old);
        else
            write_register(describer, place, value);
    }
}

static void describe_helper(Describer *describer, const IRDirty *call)
{
    Ready result = compute(describer, operation_of_helper(call->cee), call->args);
    follow_effects(describer, call, &result, Ifx_Write);
    if (call->mFx == Ifx_Read || call->mFx == Ifx_Modify) {
        Ready loaded = load(describer, call->mAddr, LOAD_INTEGER);
        builder_join(describer->builder, &result, &loaded);
    }
    if (call->mFx == Ifx_Write || call->mFx == Ifx_Modify)
        store(describer, call->mAddr, &result);
    follow_effects(describer, call, &result, Ifx_Read);
    if (call->tmp != IRTemp_INVALID)
        describer->temporaries[call->tmp].ready = result;
}

static void describe_swap(Describer *describer, const IRCAS *swap)
{
    describer->temporaries[swap->oldLo].ready = load(describer, swap->addr, LOAD_INTEGER);
    store(describer, swap->addr, ready_of(describer, swap->dataLo));
    describer->builder->serial += ATOMIC;
}

/* A load-exclusive is a load; its store-exclusive pays for the pair. */
static void describe_exclusive(Describer *describer, const IRStmt *statement)
{
    IRExpr *address = statement->Ist.LLSC.addr, *stored = statement->Ist.LLSC.storedata;
    if (!stored) {
        describer->temporaries[statement->Ist.LLSC.result].ready =
            load(describer, address, LOAD_INTEGER);
        return;
    }
    store(describer, address, ready_of(describer, stored));
    describer->builder->serial += ATOMIC;
}

static void describe_statement(Describer *describer, const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_WrTmp:
        assign(describer, &describer->temporaries[statement->Ist.WrTmp.tmp],
               statement->Ist.WrTmp.data);
        break;
    case Ist_Put: {
        const IRExpr *data = statement->Ist.Put.data;
        write_register(describer, register_at(statement->Ist.Put.offset, type_of(describer, data)),
                       ready_of(describer, data));
        break;
    }
    case Ist_PutI:
        write_register(describer, array_register(statement->Ist.PutI.details->descr),
                       ready_of(describer, statement->Ist.PutI.details->data));
        break;
    case Ist_Store:
        store(describer, statement->Ist.Store.addr, ready_of(describer, statement->Ist.Store.data));
        break;
    case Ist_StoreG:
        store(describer, statement->Ist.StoreG.details->addr,
              ready_of(describer, statement->Ist.StoreG.details->data));
        break;
    case Ist_LoadG:
        describer->temporaries[statement->Ist.LoadG.details->dst].ready =
            load(describer, statement->Ist.LoadG.details->addr, LOAD_GATHERED);
        break;
    case Ist_Dirty:
        describe_helper(describer, statement->Ist.Dirty.details);
        break;
    case Ist_CAS:
        describe_swap(describer, statement->Ist.CAS.details);
        break;
    case Ist_LLSC:
        describe_exclusive(describer, statement);
        break;
    case Ist_MBE:
        describer->builder->serial +=
            is_full_fence(describer->bytes, describer->length) ? FENCE : 0;
        break;
    default:
        break;
    }
}

/* Microcode moves whole lines, so the rounds of a `rep` wait for nothing but their misses. */
static void describe_repeated(Describer *describer, const IRStmt *statement)
{
    Ready none = {0};
    if (statement->tag == Ist_Store)
        builder_store(describer->builder, &none, &none, next_entry(describer));
    else if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Load)
        builder_load(describer->builder, &none, next_entry(describer), LOAD_INTEGER);
}

/* ---- Instructions ---- */

static Bool touches_vectors(const Describer *describer, const IRStmt *statement)
{
    if (statement->tag == Ist_Put)
        return register_at(statement->Ist.Put.offset, Ity_INVALID).vector;
    return statement->tag == Ist_WrTmp &&
           is_vector_type(typeOfIRTemp(describer->code->tyenv, statement->Ist.WrTmp.tmp));
}

static Bool is_branch(const Describer *describer, Int index)
{
    if (index >= describer->code->stmts_used || describer->code->stmts[index]->tag != Ist_Exit)
        return False;
    /* VEX also leaves a block to repeat an instruction, as when an atomic one loses a race. */
    return describer->code->stmts[index]->Ist.Exit.jk == Ijk_Boring &&
           describer->repetition == REPEATS_NOT && !describer->atomic;
}

/* Returns the statement after the instruction's last in this segment. */
static Int enter_instruction(Describer *describer, Int mark)
{
    IRStmt *const *statements = describer->code->stmts;
    describer->mark = mark;
    describer->bytes = (const UChar *)statements[mark]->Ist.IMark.addr;
    describer->length = statements[mark]->Ist.IMark.len;
    describer->repetition = repetition_of(describer->bytes, describer->length);
    describer->vector = describer->atomic = False;
    Int end = mark + 1;
    for (; end < describer->segment->end_statement && statements[end]->tag != Ist_IMark; end++) {
        describer->vector |= touches_vectors(describer, statements[end]);
        describer->atomic |= statements[end]->tag == Ist_CAS;
    }
    return end;
}

static void begin_instruction(Describer *describer, Int mark)
{
    Int end = enter_instruction(describer, mark);
    Bool fused = (Addr)describer->bytes != describer->segment->address && is_branch(describer, end);
    builder_begin_instruction(describer->builder, !fused && describer->repetition == REPEATS_NOT);
}

/* ---- The segment ---- */

static IRTemp source_of(const Describer *describer, const IRExpr *value)
{
    if (value->tag == Iex_Unop && operation_of_primitive(value->Iex.Unop.op) == OP_MOVE)
        value = value->Iex.Unop.arg;
    return value->tag == Iex_RdTmp ? describer->temporaries[value->Iex.RdTmp.tmp].source
                                   : IRTemp_INVALID;
}

static void note_holder(Describer *describer, const IRStmt *statement,
                        IRTemp holders[REGISTER_SLOTS])
{
    if (statement->tag == Ist_WrTmp) {
        const IRExpr *value = statement->Ist.WrTmp.data;
        IRTemp made = statement->Ist.WrTmp.tmp, source = source_of(describer, value);
        if (source != IRTemp_INVALID)
            describer->temporaries[made].source = source;
        describer->temporaries[made].indexed =
            value->tag == Iex_Binop && value->Iex.Binop.arg2->tag != Iex_Const;
        if (value->tag == Iex_Get)
            holders[register_at(value->Iex.Get.offset, value->Iex.Get.ty).slot] = made;
    } else if (statement->tag == Ist_Put) {
        Register target = register_at(statement->Ist.Put.offset, Ity_INVALID);
        if (!target.partial)
            holders[target.slot] = source_of(describer, statement->Ist.Put.data);
    }
}

/* A temporary from before a side exit is as ready as the register that holds it, if one does. */
static void inherit_temporaries(Describer *describer)
{
    IRTemp holders[REGISTER_SLOTS], count = (IRTemp)describer->code->tyenv->types_used;
    for (UInt slot = 0; slot < REGISTER_SLOTS; slot++)
        holders[slot] = IRTemp_INVALID;
    for (IRTemp i = 0; i < count; i++)
        describer->temporaries[i] = (Temporary){.source = i};
    for (Int i = 0; i < describer->segment->first_statement; i++) {
        note_holder(describer, describer->code->stmts[i], holders);
        if (describer->code->stmts[i]->tag == Ist_IMark)
            describer->mark = i;
    }
    for (UInt slot = SLOT_FLAGS; slot < REGISTER_SLOTS; slot++)
        if (holders[slot] != IRTemp_INVALID)
            describer->temporaries[holders[slot]].ready =
                builder_read(describer->builder, (uint8_t)slot);
    for (IRTemp i = 0; i < count; i++)
        describer->temporaries[i].ready =
            describer->temporaries[describer->temporaries[i].source].ready;
}

static Ending decided_by(Describer *describer, Ending ending, const IRExpr *decision)
{
    builder_write(describer->builder, SLOT_FLAGS, ready_of(describer, decision));
    return ending;
}

static Ending describe_ending(Describer *describer, Addr end)
{
    const IRSB *code = describer->code;
    Int after = describer->segment->end_statement;
    if (describer->repetition != REPEATS_NOT)
        return describer->mark < describer->segment->first_statement ? ENDING_STRING : ENDING_NONE;
    if (is_branch(describer, after))
        return decided_by(describer, ENDING_CONDITIONAL, code->stmts[after]->Ist.Exit.guard);
    if (after < code->stmts_used)
        return ENDING_NONE;
    if (code->jumpkind == Ijk_Ret)
        return ENDING_RETURN;
    if (code->jumpkind == Ijk_Yield)
        compute(describer, OP_PAUSE, (IRExpr *[]){NULL});
    if (code->jumpkind != Ijk_Boring && code->jumpkind != Ijk_Call)
        return ENDING_NONE;
    if (code->next->tag != Iex_Const)
        return decided_by(describer, ENDING_INDIRECT, code->next);
    return ir_constant_address(code->next->Iex.Const.con) == end ? ENDING_NONE : ENDING_JUMP;
}

static uint32_t string_round_time(const Describer *describer)
{
    const DecodedSegment *segment = describer->segment;
    if (describer->repetition == REPEATS_COMPARING)
        return STRING_COMPARE;
    return segment->sites[segment->site_count - 1].length * TICKS_PER_CYCLE /
           STRING_BYTES_PER_CYCLE;
}

void *describe_segment(const IRSB *code, const DecodedSegment *segment)
{
    static Builder builder;
    static Temporary *temporaries;
    static size_t capacity;
    POOL_RESERVE(&tool_pool, temporaries, capacity, code->tyenv->types_used);
    Describer describer = {code, segment, &builder, temporaries, .next_action = segment->actions};
    builder_begin(&builder);
    inherit_temporaries(&describer);
    if (code->stmts[segment->first_statement]->tag != Ist_IMark)
        enter_instruction(&describer, describer.mark);

    for (Int i = segment->first_statement; i < segment->end_statement; i++) {
        describer.statement = i;
        if (code->stmts[i]->tag == Ist_IMark)
            begin_instruction(&describer, i);
        else if (describer.repetition == REPEATS_NOT)
            describe_statement(&describer, code->stmts[i]);
        else
            describe_repeated(&describer, code->stmts[i]);
    }
    Addr end = (Addr)describer.bytes + describer.length;
    Ending ending = describe_ending(&describer, end);
    Block *block = builder_end(&builder, &tool_pool, ending, end);
    if (ending == ENDING_STRING)
        block->work = string_round_time(&describer);
    return block;
}
