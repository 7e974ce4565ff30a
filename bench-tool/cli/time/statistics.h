/* Order statistics. Timings are skewed and have outliers, so nothing here assumes a distribution.
 */
#ifndef BG_CLI_TIME_STATISTICS_H
#define BG_CLI_TIME_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double min, median, max;
    double spread; /* the interquartile range, as a fraction of the median */
} Summary;

/* Of at least one value. */
Summary summarise(const double *values, size_t count);

/* How far the 95% interval of the median reaches, as a fraction of it. */
double median_reach(const double *values, size_t count);

typedef struct {
    double estimate, low, high;
} Shift;

/* How much greater `after` is than `before`: the Hodges-Lehmann estimate, with the 99% interval of
 * the Mann-Whitney test. False if the samples are too few for that interval. */
bool estimate_shift(const double *before, size_t before_count, const double *after,
                    size_t after_count, Shift *shift);

#endif
