/* A result as it is committed: with nothing of the machine that made it. */
#ifndef BG_CLI_PORTABLE_H
#define BG_CLI_PORTABLE_H

#include "cli/result/result.h"

/* A copy without the loader's `startup`, in which a path below the working folder is relative and
 * any other absolute path is ".../NAME". */
Result *result_portable(const Result *result);

#endif
