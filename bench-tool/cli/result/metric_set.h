/* Sets of metrics, and the order in which to show them. */
#ifndef BG_CLI_RESULT_METRIC_SET_H
#define BG_CLI_RESULT_METRIC_SET_H

#include "sim/metrics.h"

#include <stddef.h>

/* One bit for each Metric. */
typedef uint64_t MetricSet;
#define METRIC_BIT(metric) ((MetricSet)1 << (metric))
_Static_assert(METRIC_COUNT < 64, "every metric has a bit, and so has METRIC_COUNT");

static inline bool metric_in(MetricSet set, Metric metric)
{
    return (set & METRIC_BIT(metric)) != 0;
}

typedef struct {
    Metric items[METRIC_COUNT];
    size_t count;
} MetricList;

/* A set in the summary's order: those of the summary alone, or the rest after them. */
MetricList summary_of(MetricSet set);
MetricList every_metric_of(MetricSet set);

/* The best estimate of time in a set. */
Metric time_metric(MetricSet set);

#endif
