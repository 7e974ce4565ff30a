/* What each table of regions holds, and the cells that several have. */
#ifndef BG_CLI_FORMAT_MARKDOWN_COLUMNS_H
#define BG_CLI_FORMAT_MARKDOWN_COLUMNS_H

#include "cli/format/report.h"

typedef struct {
    const char *title;
    const char *caption; /* or NULL */
    bool (*has_row)(const Report *report, const RegionChange *row);
    /* Both write cells after the region's, each as " … |". Headings return how many. */
    size_t (*print_headings)(FILE *out, const Report *report);
    void (*print_cells)(FILE *out, const Report *report, const RegionChange *row);
} Table;

extern const Table metrics_table, operations_table, cycle_parts_table, classes_table;
extern const Table figures_table, beside_table;

/* Returns `count`. */
size_t print_labels(FILE *out, const char *const *labels, size_t count);

/* Nothing without a comparison. */
size_t print_outcome_heading(FILE *out, const Report *report);
void print_outcome(FILE *out, const Report *report, const RegionChange *row);

/* An empty cell if the divisor is 0. */
void print_ratio(FILE *out, double count, double divisor);

#endif
