/* Asks the predictor about each branch. Which way they go is as hard for the host to foresee as for
 * the model, so this is arithmetic wherever it can be. */
#include "sim/cpu/steering.h"

static const uint32_t gaps[] = {[ENDING_CONDITIONAL] = TAKEN_BRANCH,
                                [ENDING_INDIRECT] = COMPUTED_BRANCH,
                                [ENDING_JUMP] = TAKEN_BRANCH,
                                [ENDING_RETURN] = COMPUTED_BRANCH};

void steering_restart(Steering *steering, Predictor *predictor, Pool *pool)
{
    static uint64_t stamps;
    if (predictor->stamp == 0)
        predictor->stamp = ++stamps << 32;
    *steering = (Steering){predictor, pool, NULL};
}

static void find_branch(Steering *steering, Block *block)
{
    block->branch = predictor_branch(steering->predictor, block->end, steering->pool);
    block->stamp = steering->predictor->stamp;
}

/* `target` names the block at `address`. */
static inline uint32_t follow(Predictor *predictor, Pool *pool, const Block *from, uint64_t address,
                              uint32_t target)
{
    Branch *branch = from->branch;
    unsigned ending = from->ending;
    bool taken =
        (ending > ENDING_CONDITIONAL) | ((ending == ENDING_CONDITIONAL) & (address != from->end));
    bool indirect = ending == ENDING_INDIRECT, missed = false;
    target &= -(uint32_t)indirect;
    uint16_t outcome = (uint16_t)(target | taken);
    uint32_t gap = gaps[ending];
    bool sure = branch_is_sure_of(branch, outcome);
    if (ending_is_predicted(ending) & !sure) {
        missed = predictor_missed(predictor, branch, outcome, indirect, pool);
        gap = indirect ? VARYING_BRANCH : gap;
    }
    predictor_extend_path(predictor, branch->name + target, taken);
    return (gap & -(uint32_t)taken) | missed * MISPREDICTED;
}

void steering_follow(Steering *steering, Plan *plan)
{
    Predictor *predictor = steering->predictor;
    Block *last = steering->last;
    for (Turn *turn = plan->turns, *end = turn + plan->turn_count; turn < end; turn++) {
        Block *block = turn->block;
        if (RARELY(block->stamp != predictor->stamp)) {
            find_branch(steering, block);
            if (last && last->stamp != predictor->stamp)
                find_branch(steering, last);
        }
        /* Two targets may run into one branch, but then they differ in length. */
        uint32_t target = block->branch->name + 2 * block->room[0];
        turn->gap =
            RARELY(!last) ? 0 : follow(predictor, steering->pool, last, block->address, target);
        last = block;
    }
    steering->last = last;
}

uint32_t steering_settle(Steering *steering, uint64_t address)
{
    const Block *last = steering->last;
    steering->last = NULL;
    return last ? follow(steering->predictor, steering->pool, last, address, 0) : 0;
}
