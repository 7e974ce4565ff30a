/* Reads the processes' results in a fixed order, one at a time, and adds them up. */
#include "cli/run/collect.h"

#include "cli/result/sum.h"
#include "cli/util/files.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *path;
    json_t *process;
} Image;

/* Parses only `process`, so that a build's thousands of results need not be held at once. */
static json_t *peek_process(const char *path)
{
    static const char key[] = "\"process\":";
    size_t size;
    char *text = file_read(path, SIZE_MAX / 2, &size);
    const char *found = text ? strstr(text, key) : NULL;
    json_t *process = found ? json_loads(found + strlen(key), JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    free(text);
    return process;
}

static int by_process(const void *a, const void *b)
{
    return process_order(((const Image *)a)->process, ((const Image *)b)->process);
}

/* Forks are numbered in turn. A gap is a result that is gone, as when a child was killed before it
 * could reserve its file. */
static size_t count_gaps(const Image *images, size_t count)
{
    size_t gaps = 0;
    for (size_t i = 0; i < count; i++) {
        Image earlier = {.process = json_deep_copy(images[i].process)};
        size_t last = json_array_size(earlier.process) - 1;
        json_t *step = json_array_get(earlier.process, last);
        if (json_integer_value(step) > 1)
            json_integer_set(step, json_integer_value(step) - 1);
        else
            json_array_remove(earlier.process, last);
        gaps += !bsearch(&earlier, images, count, sizeof *images, by_process);
        json_decref(earlier.process);
    }
    return gaps;
}

static Result *add_up(Image *images, size_t count, size_t *lost)
{
    for (size_t i = 0; i < count; i++)
        images[i].process = peek_process(images[i].path);
    qsort(images, count, sizeof *images, by_process);
    if (*lost == 0)
        *lost = count_gaps(images, count);
    Sum *sum = sum_start();
    for (size_t i = 0; i < count; i++) {
        Result *result = result_load(images[i].path);
        if (result)
            sum_add(sum, result);
        *lost += !result;
        result_free(result);
        json_decref(images[i].process);
    }
    json_t *json = sum_finish(sum);
    return json ? result_adopt(json, THIS_RUN) : NULL;
}

static Result *take_only(const char *path)
{
    Result *result = result_load(path);
    if (result) {
        json_object_del(result->json, "process");
        result_set_source(result, THIS_RUN);
    }
    return result;
}

Result *collect_results(const char *folder, size_t *lost)
{
    Image *images = NULL;
    size_t count = 0;
    DIR *entries = opendir(folder);
    for (struct dirent *entry; entries && (entry = readdir(entries));) {
        const char *extension = strrchr(entry->d_name, '.');
        if (extension && strcmp(extension, ".tmp") == 0)
            ++*lost;
        else if (entry->d_name[0] != '.')
            APPEND(images, count, (Image){string_printf("%s/%s", folder, entry->d_name), NULL});
    }
    if (entries)
        closedir(entries);
    Result *result = count == 0   ? NULL
                     : count == 1 ? take_only(images[0].path)
                                  : add_up(images, count, lost);
    for (size_t i = 0; i < count; i++)
        free(images[i].path);
    free(images);
    return result;
}
