/* --verify: measures again under shaken conditions. */
#ifndef BG_CLI_VERIFY_H
#define BG_CLI_VERIFY_H

#include "cli/run/attempt.h"

/* Adds an error to the attempt's result for each region that moves. Returns false, with a
 * complaint, if it could not measure again. */
bool verify(const Attempt *attempt, Result *result);

#endif
