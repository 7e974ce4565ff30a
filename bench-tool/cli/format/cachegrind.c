/* --format=cachegrind: Cachegrind's profile, or for a verdict the difference, as cg_diff gives. */
#include "cli/format/format.h"
#include "cli/format/profile.h"

#include <inttypes.h>
#include <string.h>

/* In Cachegrind's order. Some readers refuse an event that Cachegrind lacks. */
static const Metric usual_events[] = {
    METRIC_INSTRUCTIONS, METRIC_I1_MISSES,       METRIC_LL_INSTRUCTION_MISSES,
    METRIC_DATA_READS,   METRIC_D1_READ_MISSES,  METRIC_LL_READ_MISSES,
    METRIC_DATA_WRITES,  METRIC_D1_WRITE_MISSES, METRIC_LL_WRITE_MISSES,
    METRIC_COUNT,
};

typedef struct {
    FILE *out;
    MetricList events;
    bool by_line, by_function;
    uint64_t summary[METRIC_COUNT];
} Writer;

static void print_place(const Writer *writer, const char *file, const char *function)
{
    profile_print_name(writer->out, "fl", file);
    profile_print_name(writer->out, "fn", function);
}

/* Readers add up one place's records, so a difference is the new costs and the old negated. */
static void print_record(Writer *writer, uint32_t line, const uint64_t *values, int sign)
{
    uint64_t costs[METRIC_COUNT];
    for (size_t i = 0; i < METRIC_COUNT; i++)
        costs[i] = sign < 0 ? -values[i] : values[i];
    fprintf(writer->out, "%" PRIu32, line);
    profile_print_costs(writer->out, &writer->events, costs);
    costs_add(writer->summary, costs);
}

static void print_function(Writer *writer, const Function *function, int sign)
{
    if (!writer->by_line || function->line_count == 0) {
        print_place(writer, function->file, function->name);
        print_record(writer, 0, function->values, sign);
        return;
    }
    for (size_t i = 0; i < function->line_count; i++) {
        const Line *line = &function->lines[i];
        if (i == 0 || strcmp(line->file, line[-1].file) != 0)
            print_place(writer, line->file, function->name);
        print_record(writer, line->line, line->values, sign);
    }
}

static void print_region(Writer *writer, const char *name, const Region *region, int sign)
{
    if (!region)
        return;
    if (!writer->by_function) {
        print_place(writer, UNKNOWN_NAME, name);
        print_record(writer, 0, region->values, sign);
        return;
    }
    for (size_t i = 0; i < region->function_count; i++)
        print_function(writer, &region->functions[i], sign);
}

static bool lacks_functions(const Region *region)
{
    return region && region->function_count == 0;
}

void cachegrind_print(FILE *out, const Report *report)
{
    /* Edits renumber lines, so a difference is by function. */
    bool difference = profile_before(report) != NULL;
    Writer writer = {out, profile_events(report, usual_events), .by_line = !difference};
    if (difference)
        fputs("desc: Difference: the newer result less the older\n", out);
    profile_print_header(out, report, &writer.events);
    for (size_t i = 0; i < row_count(report); i++) {
        RegionChange row = row_at(report, i);
        if (!profile_holds(report, &row, PREFER_TOTAL))
            continue;
        const Region *before = difference ? row.before : NULL;
        writer.by_function = !lacks_functions(before) && !lacks_functions(row.after);
        print_region(&writer, row.name, before, -1);
        print_region(&writer, row.name, row.after, +1);
    }
    fputs("summary:", out);
    profile_print_costs(out, &writer.events, writer.summary);
}
