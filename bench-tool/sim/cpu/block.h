/* The processor model's description of one segment of code. */
#ifndef BG_SIM_CPU_BLOCK_H
#define BG_SIM_CPU_BLOCK_H

#include "sim/cpu/parameters.h"
#include "sim/cpu/predictor.h"

/* A slot holds the time at which a register, or a value within the block, is ready. */
enum {
    SLOT_NONE,  /* always in the past */
    SLOT_FLAGS, /* after a branch, when it was decided */
    FIRST_REGISTER_SLOT,
    REGISTER_SLOTS = 72,
    SLOTS = 256,
};

typedef enum {
    TASK_COMPUTE,
    TASK_LOAD,
    TASK_STORE,
    TASK_DIVIDE, /* takes the divider for `floor`, and gives the time at which it was free */
} TaskKind;

/* It starts at the latest of each input plus its delay, and the block's start plus `floor`. */
typedef struct {
    uint8_t kind, result, inputs[2];
    uint16_t entry;      /* of an access: its place after the block's first entry in the trace */
    uint16_t forwarding; /* of a load: its latency when a store in flight has the data */
    uint32_t delays[2], floor;
} Task;

typedef enum {
    ENDING_NONE,   /* runs on into the next block */
    ENDING_STRING, /* the same, and is one round of an instruction with `rep` */
    ENDING_CONDITIONAL,
    ENDING_JUMP, /* or call */
    ENDING_RETURN,
    ENDING_INDIRECT,
} Ending;

typedef struct {
    uint64_t end;    /* the address after its last instruction */
    uint32_t work;   /* its time if nothing waited: set by the width, or by the busiest port */
    uint32_t serial; /* the time of its atomics and fences */
    uint16_t task_count;
    uint16_t micro_ops, waiting_room; /* its share of the window, and that when it has to wait */
    uint8_t unknown_operations;
    uint8_t ending;
    uint8_t later_fetch_count;

    /* Saves looking the branch up, while the predictor that has this stamp runs. */
    uint64_t stamp;
    Branch *branch;

    Task tasks[];
} Block;

/* The places in the trace of its fetches but the first. They are stored after the tasks. */
static inline uint16_t *block_later_fetches(Block *block)
{
    return (uint16_t *)(block->tasks + block->task_count);
}

#endif
