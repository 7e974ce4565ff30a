/* Reads, checks and words the figures of a native result. */
#include "cli/result/figure.h"

#include "cli/util/memory.h"
#include "cli/util/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *key, *label, *unit;
} standard_figures[] = {
    {WALL_KEY, "Wall time", "ns"},
    {CPU_KEY, "CPU time", "ns"},
    {CYCLES_KEY, "Cycles", ""},
};

static json_t *per_op(const Region *region)
{
    return region ? json_object_get(region->json, "per_op") : NULL;
}

static size_t standard_index(const char *key)
{
    size_t i = 0;
    while (i < COUNT_OF(standard_figures) && strcmp(standard_figures[i].key, key) != 0)
        i++;
    return i;
}

double *figure_samples(const Figure *figure, size_t *count)
{
    *count = json_array_size(figure->samples);
    double *values = allocate(*count, sizeof *values);
    for (size_t i = 0; i < *count; i++)
        values[i] = json_number_value(json_array_get(figure->samples, i));
    return values;
}

/* The stored summary is for other readers. Working it out again keeps it true to the samples. */
bool figure_find(const Region *region, const char *key, Figure *figure)
{
    const json_t *json = json_object_get(per_op(region), key);
    const json_t *samples = json_object_get(json, "samples");
    const json_t *counted = json_object_get(json, "counted");
    if (json_array_size(samples) == 0)
        return false;
    size_t standard = standard_index(key), count;
    bool is_standard = standard < COUNT_OF(standard_figures);
    *figure = (Figure){.key = key,
                       .label = is_standard ? standard_figures[standard].label : key,
                       .unit = is_standard ? standard_figures[standard].unit : "",
                       .samples = samples,
                       .counted = json_is_number(counted) ? json_number_value(counted) : 1,
                       .derived = json_is_true(json_object_get(json, "derived")),
                       .user_only = json_is_true(json_object_get(json, "user_only"))};
    double *values = figure_samples(figure, &count);
    Summary summary = summarise(values, count);
    free(values);
    figure->min = summary.min;
    figure->median = summary.median;
    figure->max = summary.max;
    figure->spread = summary.spread;
    return true;
}

size_t figures_of(const Region *region, Figure figures[MAX_FIGURES])
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(standard_figures); i++)
        count += figure_find(region, standard_figures[i].key, &figures[count]);
    const char *key;
    json_t *json;
    json_object_foreach (per_op(region), key, json)
        if (count < MAX_FIGURES && standard_index(key) == COUNT_OF(standard_figures))
            count += figure_find(region, key, &figures[count]);
    return count;
}

uint64_t region_operations(const Region *region)
{
    return region->ops > 0 ? region->ops : region->calls > 0 ? region->calls : 1;
}

static bool are_samples(const json_t *samples)
{
    const double greatest = 1e24;
    size_t count = json_array_size(samples);
    for (size_t i = 0; i < count; i++) {
        const json_t *sample = json_array_get(samples, i);
        if (!json_is_number(sample) || json_number_value(sample) < 0 ||
            json_number_value(sample) > greatest)
            return false;
    }
    return count > 0 && count <= MAX_SAMPLES;
}

char *figures_problem(const json_t *region)
{
    json_t *figures = json_object_get(region, "per_op"), *figure;
    const char *key;
    if (!json_object_get(figures, WALL_KEY))
        return string_printf("per_op." WALL_KEY " is missing");
    const json_t *reference = json_object_get(region, "reference_ns");
    if (reference && !are_samples(reference))
        return string_printf("reference_ns must be 1 to %d numbers from 0 to 1e24", MAX_SAMPLES);
    if (json_object_size(figures) > MAX_FIGURES)
        return string_printf("per_op has more than %d figures", MAX_FIGURES);
    json_object_foreach (figures, key, figure)
        if (!are_samples(json_object_get(figure, "samples")))
            return string_printf("per_op.%s.samples must be 1 to %d numbers from 0 to 1e24", key,
                                 MAX_SAMPLES);
    return NULL;
}

const char *figure_text(char text[FIGURE_TEXT_SIZE], const Figure *figure, double value)
{
    static const char *const time_units[] = {" ns", " us", " ms", " s"};
    size_t unit = 0;
    for (; *figure->unit && fabs(value) >= 999.95 && unit + 1 < COUNT_OF(time_units); unit++)
        value /= 1000;
    int decimals = value == 0 ? 0 : 3 - (int)floor(log10(fabs(value) * 1.00005));
    decimals = decimals < 0 ? 0 : decimals > 9 ? 9 : decimals;
    snprintf(text, FIGURE_TEXT_SIZE, "%.*f%s", decimals, value,
             *figure->unit ? time_units[unit] : "");
    return text;
}

const char *figure_remark(char text[FIGURE_TEXT_SIZE], const Figure *figure)
{
    int length = snprintf(text, FIGURE_TEXT_SIZE, "%s", figure->derived ? "calibrated" : "");
    if (figure->counted < 1)
        length = snprintf(text, FIGURE_TEXT_SIZE, "multiplexed, scaled from %.0f%%",
                          floor(100 * fmax(figure->counted, 0)));
    if (figure->user_only)
        snprintf(text + length, FIGURE_TEXT_SIZE - length, "%suser mode only", length ? ", " : "");
    return text;
}
