/* A result in memory: its JSON document, and a checked, typed view of it.
 * Every string of the view belongs to the document, and is spelt as there: valid UTF-8 that may
 * hold control characters. No string is NULL unless its comment says so. */
#ifndef BG_CLI_RESULT_H
#define BG_CLI_RESULT_H

#include "cli/result/metric_set.h"
#include "cli/util/memory.h"
#include "sim/settings.h"

#include <jansson.h>
#include <stdio.h>

enum { RESULT_VERSION = 1 };

/* Every `values` below is indexed by Metric, has its derived metrics filled in, and holds 0 for a
 * metric that is absent. Those of functions, lines and stack nodes are their own costs. */
typedef struct {
    const char *file;
    uint32_t line;       /* 0 if unknown */
    const char *inlined; /* the function that it was inlined from, or NULL */
    uint64_t values[METRIC_COUNT];
} Line;

typedef enum { CODE_OWN, CODE_ALLOCATOR, CODE_RUNTIME, CODE_CLASS_COUNT } CodeClass;

typedef struct {
    const char *name;
    const char *object; /* "" for the program itself */
    const char *file;   /* "" if unknown */
    uint64_t values[METRIC_COUNT];
    Line *lines;
    size_t line_count;
} Function;

#define NO_PARENT SIZE_MAX

typedef struct {
    size_t function; /* in the region's functions */
    size_t parent;   /* an earlier node, or NO_PARENT */
    uint64_t values[METRIC_COUNT];
} StackNode;

/* The name that the whole program's costs go by. */
#define TOTAL_NAME "(total)"

typedef struct {
    const char *name;
    bool is_total;
    bool nested; /* it was never an outermost region */
    uint64_t calls, ops;
    MetricSet metrics;
    uint64_t values[METRIC_COUNT];
    Function *functions;
    size_t function_count;
    StackNode *stacks;
    size_t stack_count;
    json_t *json;
} Region;

/* An error or a warning. */
typedef struct {
    const char *kind;
    const char *message;
    const char *region; /* or NULL */
} Notice;

/* The source of a result that has just been measured. */
#define THIS_RUN "this run"

typedef struct {
    char *source; /* for messages: the file's name, or a phrase such as THIS_RUN */
    json_t *json;
    json_t *command;     /* an array of strings, or NULL */
    json_t *setup;       /* an object */
    json_t *environment; /* an object, or NULL */
    bool native;         /* from `benchgrind time`: setup.sim is "native" */
    CycleWeights weights;
    Shard shard;              /* zeros without --shard */
    MetricSet metrics;        /* what any region has */
    MetricSet detail_metrics; /* what functions, lines and stack nodes have */
    Region *total;            /* or NULL */
    Region *regions;
    size_t region_count;
    json_t *region_index; /* for result_find */
    Notice *errors, *warnings;
    size_t error_count, warning_count;
} Result;

/* Checks a document and makes its view; takes over the reference. On failure returns NULL, and
 * sets *problem to a new string that names the source and the place. */
Result *result_from_json(json_t *json, const char *source, char **problem);

/* The same from a file's bytes. */
Result *result_parse(const char *text, size_t size, const char *source, char **problem);

/* The same from a file; "-" is standard input. */
Result *result_read(const char *path, char **problem);

/* result_from_json and result_read, but on failure they complain. */
Result *result_adopt(json_t *json, const char *source);
Result *result_load(const char *path);

void result_free(Result *result);
void result_set_source(Result *result, const char *source);

/* A region by name, or NULL. */
const Region *result_find(const Result *result, const char *name);

/* Adds an entry to `errors`, in the document and the view. `region` may be NULL. */
void result_add_error(Result *result, const char *kind, const char *region, const char *format, ...)
    PRINTF_LIKE(4);

/* Writes the document, a function to a line. The caller checks the stream. */
void result_print(FILE *out, const Result *result);

/* Replaces a file atomically. On failure the file is as it was, and errno says why. */
bool result_write(const Result *result, const char *path);

/* The same, but on failure it complains. */
bool result_save(const Result *result, const char *path);

/* Whether a function is the user's own, the allocator, or the loader and the C and C++ runtimes. */
CodeClass function_class(const Function *function);
extern const char *const code_class_labels[CODE_CLASS_COUNT];

#endif
