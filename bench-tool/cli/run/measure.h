/* Measures the program as the options ask. */
#ifndef BG_CLI_MEASURE_H
#define BG_CLI_MEASURE_H

#include "cli/options/options.h"

/* Settings that the user left out come from the baseline, which may be NULL. A failure of the
 * program is an error in the result, as is an interruption with `must_finish`. Without a result
 * it complains and returns NULL. */
Result *measure(const Options *options, const Result *baseline, bool must_finish);

#endif
