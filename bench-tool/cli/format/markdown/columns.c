/* The cells that simulated and native tables share. */
#include "cli/format/markdown/columns.h"

size_t print_labels(FILE *out, const char *const *labels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(out, " %s |", labels[i]);
    return count;
}

size_t print_outcome_heading(FILE *out, const Report *report)
{
    return print_labels(out, (const char *[]){"Outcome"}, report->comparison != NULL);
}

void print_outcome(FILE *out, const Report *report, const RegionChange *row)
{
    if (report->comparison)
        fprintf(out, outcome_fails(row->outcome) ? " ❌ **%s** |" : " %s |",
                outcome_labels[row->outcome]);
}

void print_ratio(FILE *out, double count, double divisor)
{
    if (divisor > 0)
        fprintf(out, count / divisor < 1000 ? " %.4g |" : " %.0f |", count / divisor);
    else
        fputs(" |", out);
}
