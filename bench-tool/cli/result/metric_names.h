/* Metrics by the names that users type. */
#ifndef BG_CLI_METRIC_NAMES_H
#define BG_CLI_METRIC_NAMES_H

#include "sim/metrics.h"

/* By key, in any letter case and with `-` for `_`, or by perf's name. Returns NULL, or a new
 * string that says what is wrong and has the nearest spelling. */
char *metric_parse(const char *name, Metric *metric);

/* The option that adds a metric to a result, such as "--heap=yes". */
const char *metric_option(Metric metric);

#endif
