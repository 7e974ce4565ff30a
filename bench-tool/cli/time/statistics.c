/* Medians, spreads and the shift between two samples. */
#include "cli/time/statistics.h"

#include "cli/util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_values(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(const double *sorted, size_t count, double share)
{
    double place = share * (double)(count - 1);
    size_t below = (size_t)place, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

Summary summarise(const double *values, size_t count)
{
    double *sorted = memcpy(allocate(count, sizeof *sorted), values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_values);
    Summary summary = {sorted[0], quantile(sorted, count, 0.5), sorted[count - 1], 0};
    if (summary.median > 0)
        summary.spread =
            (quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25)) / summary.median;
    free(sorted);
    return summary;
}

/* 1.96 standard errors, of a median (1.25), with the deviation as 1 / 1.35 of the spread. */
double median_reach(const double *values, size_t count)
{
    return 1.96 * 1.25 / 1.35 * summarise(values, count).spread / sqrt((double)count);
}

bool estimate_shift(const double *before, size_t before_count, const double *after,
                    size_t after_count, Shift *shift)
{
    const double z_of_99_percent = 2.576;
    size_t count = before_count * after_count;
    double *differences = allocate(count, sizeof *differences);
    for (size_t i = 0; i < count; i++)
        differences[i] = after[i % after_count] - before[i / after_count];
    qsort(differences, count, sizeof *differences, compare_values);
    double deviation = sqrt((double)count * (double)(before_count + after_count + 1) / 12);
    double outside = (double)count / 2 - z_of_99_percent * deviation;
    size_t left_out = outside > 0.5 ? (size_t)(outside - 0.5) : 0;
    *shift = (Shift){quantile(differences, count, 0.5), differences[left_out],
                     differences[count - 1 - left_out]};
    free(differences);
    return outside > 0 && before_count >= 3 && after_count >= 3;
}
