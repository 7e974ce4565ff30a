/* Gathers the files that the tool wrote, one for each process image. */
#ifndef BG_CLI_COLLECT_H
#define BG_CLI_COLLECT_H

#include "cli/result/result.h"

/* The sum of a folder's results, or NULL if it has none. *lost is how many processes began a
 * result and did not leave a whole one. */
Result *collect_results(const char *folder, size_t *lost);

#endif
