/* Writes the Markdown report's tables of regions. */
#include "cli/format/markdown/tables.h"

#include "cli/format/markdown/text.h"
#include "cli/format/numbers.h"
#include "cli/format/rows.h"
#include "cli/gate/cause.h"
#include "cli/gate/figure_change.h"

#include <stdlib.h>

typedef struct {
    const char *title;
    const char *caption; /* or NULL */
    bool (*has_row)(const Report *report, const RegionChange *row);
    /* Both write cells after the region's, each as " … |". Headings return how many. */
    size_t (*print_headings)(FILE *out, const Report *report);
    void (*print_cells)(FILE *out, const Report *report, const RegionChange *row);
} Table;

static size_t print_labels(FILE *out, const char *const *labels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(out, " %s |", labels[i]);
    return count;
}

static size_t print_outcome_heading(FILE *out, const Report *report)
{
    return print_labels(out, (const char *[]){"Outcome"}, report->comparison != NULL);
}

static void print_outcome(FILE *out, const Report *report, const RegionChange *row)
{
    if (report->comparison)
        fprintf(out, outcome_fails(row->outcome) ? " ❌ **%s** |" : " %s |",
                outcome_labels[row->outcome]);
}

static void print_ratio(FILE *out, double count, double divisor)
{
    if (divisor > 0)
        fprintf(out, count / divisor < 1000 ? " %.4g |" : " %.0f |", count / divisor);
    else
        fputs(" |", out);
}

/* A part of a whole, and how much the part grew. */
static void print_share(FILE *out, uint64_t part, uint64_t whole, const uint64_t *before)
{
    char text[NUMBER_TEXT_SIZE];
    fprintf(out, " %.1f%%", whole ? 100.0 * (double)part / (double)whole : 0);
    if (before && *before != part)
        fprintf(out, " (%s)", growth_text(text, (int64_t)(part - *before)));
    fputs(" |", out);
}

static const uint64_t *value_before(const RegionChange *row, Metric metric)
{
    const Region *before = row->before;
    return before && metric_in(before->metrics, metric) ? &before->values[metric] : NULL;
}

static bool has_metric(const Report *report, const RegionChange *row, Metric metric)
{
    const Region *region = row_simulated(report, row);
    return region && metric_in(region->metrics, metric);
}

/* Metrics */

/* "Total read+write" is the sum of the three columns before it, and the table is wide already. */
static MetricList shown_metrics(const Report *report)
{
    MetricSet set = report_metrics(report);
    MetricList summary = summary_of(set & ~METRIC_BIT(METRIC_TOTAL_ACCESSES));
    MetricList list = {{report->metric == METRIC_COUNT ? time_metric(set) : report->metric}, 1};
    for (size_t i = 0; i < summary.count; i++)
        if (summary.items[i] != list.items[0])
            list.items[list.count++] = summary.items[i];
    return list;
}

static bool has_metrics(const Report *report, const RegionChange *row)
{
    return row->after ? row_simulated(report, row) != NULL : !report->result->native;
}

static size_t print_metric_headings(FILE *out, const Report *report)
{
    MetricList metrics = shown_metrics(report);
    size_t count = print_outcome_heading(out, report);
    for (size_t i = 0; i < metrics.count; i++)
        count += print_labels(out, &metric_info[metrics.items[i]].label, 1);
    return count;
}

static void print_metric(FILE *out, const Region *region, const RegionChange *row, Metric metric)
{
    char count[NUMBER_TEXT_SIZE], change[CHANGE_TEXT_SIZE];
    if (!region || !metric_in(region->metrics, metric)) {
        fputs(" |", out);
        return;
    }
    const char *emphasis = row_breaches(row, metric) ? "**" : "";
    const uint64_t *before = value_before(row, metric);
    fprintf(out, " %s%s", emphasis, count_text(count, region->values[metric]));
    if (before && *before != region->values[metric])
        fprintf(out, " (%s)", change_text(change, *before, region->values[metric]));
    fprintf(out, "%s |", emphasis);
}

static void print_metrics(FILE *out, const Report *report, const RegionChange *row)
{
    MetricList metrics = shown_metrics(report);
    print_outcome(out, report, row);
    for (size_t i = 0; i < metrics.count; i++)
        print_metric(out, row_simulated(report, row), row, metrics.items[i]);
}

/* Costs of one operation */

static bool has_operations(const Report *report, const RegionChange *row)
{
    const Region *region = row_simulated(report, row);
    return region && region->ops > 0;
}

static MetricList per_operation_metrics(const Report *report)
{
    return summary_of(report_metrics(report) &
                      (METRIC_BIT(METRIC_INSTRUCTIONS) | METRIC_BIT(METRIC_ESTIMATED_CYCLES) |
                       METRIC_BIT(METRIC_MODELLED_CYCLES) | METRIC_BIT(METRIC_ALLOCATIONS) |
                       METRIC_BIT(METRIC_ALLOCATED_BYTES)));
}

static size_t print_operation_headings(FILE *out, const Report *report)
{
    MetricList metrics = per_operation_metrics(report);
    size_t count = print_labels(out, (const char *[]){"Operations"}, 1);
    for (size_t i = 0; i < metrics.count; i++)
        count += print_labels(out, &metric_info[metrics.items[i]].label, 1);
    return count;
}

static void print_operations(FILE *out, const Report *report, const RegionChange *row)
{
    char text[NUMBER_TEXT_SIZE];
    const Region *region = row_simulated(report, row);
    MetricList metrics = per_operation_metrics(report);
    fprintf(out, " %s |", count_text(text, region->ops));
    for (size_t i = 0; i < metrics.count; i++)
        print_ratio(out, (double)region->values[metrics.items[i]], (double)region->ops);
}

/* The parts of modelled cycles */

static bool has_cycle_parts(const Report *report, const RegionChange *row)
{
    return has_metric(report, row, METRIC_WORK_CYCLES);
}

static size_t print_cycle_headings(FILE *out, const Report *report)
{
    (void)report;
    size_t count = 0;
    for (int part = FIRST_CYCLE_PART; part <= LAST_CYCLE_PART; part++)
        count += print_labels(out, &metric_info[part].label, 1);
    return count + print_labels(out, (const char *[]){"Instructions/cycle", "Operations/cycle"}, 2);
}

static void print_cycle_parts(FILE *out, const Report *report, const RegionChange *row)
{
    const Region *region = row_simulated(report, row);
    uint64_t cycles = region->values[METRIC_MODELLED_CYCLES];
    for (int part = FIRST_CYCLE_PART; part <= LAST_CYCLE_PART; part++)
        print_share(out, region->values[part], cycles, value_before(row, (Metric)part));
    print_ratio(out, (double)region->values[METRIC_INSTRUCTIONS], (double)cycles);
    print_ratio(out, (double)region->ops, region->ops ? (double)cycles : 0);
}

/* Own code, the allocator and the runtime */

static void sum_by_class(const Region *region, uint64_t sums[CODE_CLASS_COUNT])
{
    for (size_t i = 0; region && i < region->function_count; i++) {
        const Function *function = &region->functions[i];
        sums[function_class(function)] += function->values[METRIC_INSTRUCTIONS];
    }
}

static bool has_others_code(const Report *report, const RegionChange *row)
{
    uint64_t sums[CODE_CLASS_COUNT] = {0};
    sum_by_class(row_simulated(report, row), sums);
    return sums[CODE_ALLOCATOR] || sums[CODE_RUNTIME];
}

static size_t print_class_headings(FILE *out, const Report *report)
{
    (void)report;
    return print_labels(out, code_class_labels, CODE_CLASS_COUNT);
}

static void print_classes(FILE *out, const Report *report, const RegionChange *row)
{
    const Region *region = row_simulated(report, row);
    uint64_t before[CODE_CLASS_COUNT] = {0}, after[CODE_CLASS_COUNT] = {0};
    sum_by_class(row->before, before);
    sum_by_class(region, after);
    for (size_t i = 0; i < CODE_CLASS_COUNT; i++)
        print_share(out, after[i], region->values[METRIC_INSTRUCTIONS],
                    row->before && row->before->function_count ? &before[i] : NULL);
}

/* Native timings: a line for each figure */

static bool has_figures(const Report *report, const RegionChange *row)
{
    return row->after ? row_timed(report, row) != NULL : report->result->native;
}

static size_t print_figure_headings(FILE *out, const Report *report)
{
    static const char *const labels[] = {"Figure", "Median", "Min",   "Max",
                                         "Spread", "Before", "Change"};
    bool compared = report->result->native && report_before(report);
    size_t count = report->result->native ? print_outcome_heading(out, report) : 0;
    return count + print_labels(out, labels, COUNT_OF(labels) - (compared ? 0 : 2));
}

static void print_figure(FILE *out, const RegionChange *row, const Figure *figure)
{
    char text[FIGURE_TEXT_SIZE];
    FigureChange change;
    fputc(' ', out);
    markdown_sentence(out, figure->label);
    if (*figure_remark(text, figure))
        fprintf(out, " (%s)", text);
    fprintf(out, " | %s |", figure_text(text, figure, figure->median));
    fprintf(out, " %s |", figure_text(text, figure, figure->min));
    fprintf(out, " %s | %.1f%% |", figure_text(text, figure, figure->max), 100 * figure->spread);
    if (figure_change(row->before, row->after, figure->key, &change)) {
        fprintf(out, " %s | ", figure_text(text, figure, change.before.median));
        markdown_sentence(out, figure_change_text(text, &change));
        fputs(" |", out);
    }
}

static void print_figures(FILE *out, const Report *report, const RegionChange *row)
{
    Figure figures[MAX_FIGURES];
    size_t count = figures_of(row_timed(report, row), figures);
    bool judged = report->result->native && report->comparison;
    if (judged)
        print_outcome(out, report, row);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            fputs(judged ? "\n| | |" : "\n| |", out);
        print_figure(out, row, &figures[i]);
    }
}

/* Simulated beside real */

static bool has_both(const Report *report, const RegionChange *row)
{
    return row_simulated(report, row) && row_timed(report, row);
}

static size_t print_beside_headings(FILE *out, const Report *report)
{
    const char *labels[] = {metric_info[time_metric(report_metrics(report))].label, "Real cycles",
                            "Simulated/real", "Wall time"};
    return print_labels(out, labels, COUNT_OF(labels));
}

static void print_beside(FILE *out, const Report *report, const RegionChange *row)
{
    char text[FIGURE_TEXT_SIZE];
    const Region *simulated = row_simulated(report, row), *timed = row_timed(report, row);
    double cost = (double)simulated->values[time_metric(report_metrics(report))];
    double operations = (double)region_operations(simulated);
    Figure cycles, wall;
    bool has_cycles = figure_find(timed, CYCLES_KEY, &cycles);
    print_ratio(out, cost, operations);
    if (has_cycles)
        fprintf(out, " %s%s", figure_text(text, &cycles, cycles.median),
                cycles.derived ? " (calibrated)" : "");
    fputs(" |", out);
    print_ratio(out, cost / operations, has_cycles ? cycles.median : 0);
    fprintf(out, " %s |",
            figure_find(timed, WALL_KEY, &wall) ? figure_text(text, &wall, wall.median) : "");
}

static const Table tables[] = {
    {"Regions", NULL, has_metrics, print_metric_headings, print_metrics},
    {"Real time", "For one operation.", has_figures, print_figure_headings, print_figures},
    {"Simulated and real", "For one operation.", has_both, print_beside_headings, print_beside},
    {"Per operation", NULL, has_operations, print_operation_headings, print_operations},
    {"Where the cycles go", "Shares of the modelled cycles.", has_cycle_parts, print_cycle_headings,
     print_cycle_parts},
    {"Whose code", "Shares of the instructions, in regions that leave their own code.",
     has_others_code, print_class_headings, print_classes},
};

static void print_head(FILE *out, const Table *table, const Report *report)
{
    fprintf(out, "\n### %s\n\n", table->title);
    if (table->caption)
        fprintf(out, "%s\n\n", table->caption);
    fputs("| Region |", out);
    size_t count = table->print_headings(out, report);
    fputs("\n|:--|", out);
    while (count--)
        fputs("--:|", out);
    fputc('\n', out);
}

/* `out` is in memory, so it knows its size. */
static void print_table(FILE *out, const Table *table, const Report *report, const size_t *order)
{
    const long budget = MARKDOWN_TABLES_BYTES / COUNT_OF(tables), start = ftell(out);
    size_t shown = 0, left_out = 0;
    for (size_t i = 0; i < row_count(report); i++) {
        RegionChange row = row_at(report, order[i]);
        if (!table->has_row(report, &row))
            continue;
        if (left_out || ftell(out) - start > budget) {
            left_out++;
            continue;
        }
        if (shown++ == 0)
            print_head(out, table, report);
        fputs("| ", out);
        markdown_code(out, row.name, true);
        fputs(" |", out);
        table->print_cells(out, report, &row);
        fputc('\n', out);
    }
    char text[NUMBER_TEXT_SIZE];
    if (left_out)
        fprintf(out, "\n… and %s more; `--format=html` and `--format=csv` hold every region.\n",
                count_text(text, left_out));
}

void markdown_tables(FILE *out, const Report *report, const size_t *order)
{
    char *text;
    size_t size;
    FILE *buffer = checked(open_memstream(&text, &size));
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        print_table(buffer, &tables[i], report, order);
    checked(fclose(buffer) == 0 ? text : NULL);
    fwrite(text, 1, size, out);
    free(text);
}
