/* Orders a set of metrics, and picks from it. */
#include "cli/result/metric_set.h"

MetricList summary_of(MetricSet set)
{
    MetricList list = {0};
    for (const Metric *metric = summary_metrics; *metric != METRIC_COUNT; metric++)
        if (metric_in(set, *metric))
            list.items[list.count++] = *metric;
    return list;
}

MetricList every_metric_of(MetricSet set)
{
    MetricList list = summary_of(set);
    for (size_t i = 0; i < list.count; i++)
        set &= ~METRIC_BIT(list.items[i]);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric_in(set, metric))
            list.items[list.count++] = metric;
    return list;
}

Metric time_metric(MetricSet set)
{
    if (metric_in(set, METRIC_MODELLED_CYCLES))
        return METRIC_MODELLED_CYCLES;
    return metric_in(set, METRIC_ESTIMATED_CYCLES) ? METRIC_ESTIMATED_CYCLES : METRIC_INSTRUCTIONS;
}
