/* Follows the branches from block to block, and says how the front end fares at each. */
#ifndef BG_SIM_CPU_STEERING_H
#define BG_SIM_CPU_STEERING_H

#include "sim/cpu/plan.h"

typedef struct {
    Predictor *predictor;
    Pool *pool;
    Block *last; /* where its branch went shows only in the next block; NULL if that is settled */
} Steering;

/* Goes on with this predictor, from no branch. */
void steering_restart(Steering *steering, Predictor *predictor, Pool *pool);

/* Fills in each turn's gap. */
void steering_follow(Steering *steering, Plan *plan);

/* Settles the last branch: the program goes on at `address`. Returns the gap. */
uint32_t steering_settle(Steering *steering, uint64_t address);

#endif
