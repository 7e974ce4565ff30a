/* Parses limits, and tests values against them. */
#include "cli/gate/limit.h"

#include "cli/result/metric_names.h"
#include "cli/util/glob.h"
#include "cli/util/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define FORM "[REGION-GLOB:]METRIC=N%, =+N, =N or =off"

static char *trimmed(const char *start, const char *end)
{
    while (start < end && isblank((unsigned char)*start))
        start++;
    while (start < end && isblank((unsigned char)end[-1]))
        end--;
    return checked(strndup(start, (size_t)(end - start)));
}

/* Adds digits to `amount`, and returns how many there were, or -1 if it grows too large. */
static int read_digits(const char **text, uint64_t *amount)
{
    int count = 0;
    for (; isdigit((unsigned char)**text); (*text)++, count++)
        if (__builtin_mul_overflow(*amount, 10, amount) ||
            __builtin_add_overflow(*amount, **text - '0', amount))
            return -1;
    return count;
}

static const char *parse_bound(const char *text, Limit *limit)
{
    if (strcasecmp(text, "off") == 0) {
        limit->kind = LIMIT_OFF;
        return NULL;
    }
    limit->kind = *text == '+' ? LIMIT_UNITS : LIMIT_CEILING;
    text += *text == '+';
    int whole = read_digits(&text, &limit->amount), decimals = 0;
    bool point = *text == '.';
    if (point) {
        text++;
        decimals = read_digits(&text, &limit->amount);
    }
    if (whole < 0 || decimals < 0)
        return "the number is too large";
    bool percent = strcmp(text + strspn(text, " \t"), "%") == 0;
    if (whole + decimals == 0 || (*text && !percent))
        return "the bound must be a percentage such as 2% or 0.5%, a growth such as +100, a "
               "ceiling such as 5000, or off";
    if (!percent)
        return point ? "only a percentage may have a fraction; add %" : NULL;
    limit->kind = LIMIT_PERCENT;
    uint64_t scale = PERCENT_SCALE;
    for (int i = 0; i < decimals; i++)
        scale /= 10;
    if (scale == 0)
        return "a percentage may have at most six decimals";
    return __builtin_mul_overflow(limit->amount, scale, &limit->amount) ? "the number is too large"
                                                                        : NULL;
}

static const char *figure_named(const char *name)
{
    static const char *const spellings[][3] = {{"wall_ns", "wall_time", "wall"},
                                               {"cpu_ns", "cpu_time", "task_clock"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (size_t j = 0; j < COUNT_OF(spellings[i]); j++)
            if (spelling_equal(name, spellings[i][j]))
                return spellings[i][0];
    return NULL;
}

static void limit_free(Limit *limit)
{
    free(limit->glob);
    free(limit->text);
    free(limit->bound);
}

/* A region's name may hold `:` and `=`, so the last of each is the separator. */
static char *parse_limit(const char *text, Limit *limit)
{
    const char *equals = strrchr(text, '=');
    if (!equals)
        return string_printf("expected %s", FORM);
    const char *colon = memrchr(text, ':', (size_t)(equals - text));
    if (colon == text)
        return string_printf("no region stands before the colon; expected %s", FORM);
    limit->glob = colon ? checked(strndup(text, (size_t)(colon - text))) : NULL;
    limit->text = checked(strdup(text));
    limit->bound = trimmed(equals + 1, strchr(equals, '\0'));
    char *name = trimmed(colon ? colon + 1 : text, equals);
    limit->metric = METRIC_COUNT;
    limit->figure = figure_named(name);
    char *problem = limit->figure ? NULL : metric_parse(name, &limit->metric);
    free(name);
    const char *bad_bound = problem ? NULL : parse_bound(limit->bound, limit);
    return bad_bound ? checked(strdup(bad_bound)) : problem;
}

char *limits_add(Limits *limits, const char *text)
{
    Limit limit = {0};
    char *problem = parse_limit(text, &limit);
    if (problem)
        limit_free(&limit);
    else
        APPEND(limits->items, limits->count, limit);
    return problem;
}

void limits_free(Limits *limits)
{
    for (size_t i = 0; i < limits->count; i++)
        limit_free(&limits->items[i]);
    free(limits->items);
    *limits = (Limits){0};
}

bool limit_names(const Limit *limit, const char *name)
{
    return !limit->glob || glob_matches(limit->glob, name);
}

bool limit_names_total(const Limit *limit)
{
    return limit->glob &&
           (strcmp(limit->glob, "total") == 0 || strcmp(limit->glob, TOTAL_NAME) == 0);
}

bool limits_name_total(const Limits *limits)
{
    for (size_t i = 0; i < limits->count; i++)
        if (limit_names_total(&limits->items[i]))
            return true;
    return false;
}

/* The upper half of a product; 32-bit hosts have no 128-bit type. */
static uint64_t high_product(uint64_t a, uint64_t b)
{
    uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
    uint64_t carry = (a_low * (b >> 32) + (uint32_t)middle) >> 32;
    return (a >> 32) * (b >> 32) + (middle >> 32) + carry;
}

/* Whether a * b > c * d, exactly. */
static bool product_exceeds(uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
    uint64_t left = high_product(a, b), right = high_product(c, d);
    return left != right ? left > right : a * b > c * d;
}

bool limit_is_broken(const Limit *limit, uint64_t before, uint64_t after)
{
    uint64_t growth = after > before ? after - before : 0;
    switch (limit->kind) {
    case LIMIT_PERCENT:
        return product_exceeds(growth, UINT64_C(100) * PERCENT_SCALE, before, limit->amount);
    case LIMIT_UNITS:
        return growth > limit->amount;
    case LIMIT_CEILING:
        return after > limit->amount;
    default:
        return false;
    }
}
