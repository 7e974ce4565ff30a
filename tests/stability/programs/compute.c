/* Regions that work on the stack, globals, constants and the heap. */
#include "cases.h"

#include <stdlib.h>
#include <string.h>

UNUSED_EDIT(first)

static unsigned table[6200];

static void stack_and_global(void)
{
    unsigned local[2100];
    for (int pass = 0; pass < WORK(50); pass++) {
        for (unsigned i = 0; i < 6000; i++)
            local[i % 2100] = table[i] += i;
        BENCHGRIND_ESCAPE(local);
    }
}

static int small_a = 1, small_b = 2;
UNUSED_EDIT(second)
static int small_c;

static void tiny(void)
{
    BENCHGRIND_ESCAPE(small_a);
    BENCHGRIND_ESCAPE(small_b);
    small_c = small_a + small_b;
    BENCHGRIND_ESCAPE(small_c);
}

static void constants(void)
{
    double x = 0.3;
    for (int i = 0; i < WORK(500); i++) {
        BENCHGRIND_ESCAPE(x);
        switch (i % 7) {
        case 0:
            x = x * 1.0001 + 0.17;
            break;
        case 1:
            x = x / 1.37 - 0.01;
            break;
        case 2:
            x += "3141592653"[i % 10];
            break;
        case 3:
            x = x * x * 1e-4;
            break;
        case 4:
            x -= 2.75;
            break;
        default:
            x *= 0.93;
        }
    }
    BENCHGRIND_ESCAPE(x);
}

UNUSED_EDIT(third)

typedef struct Node {
    struct Node *next;
    long value[2];
} Node;

static Node *list;

static void make_list(void)
{
    for (int i = 0; i < WORK(1500); i++) {
        Node *node = malloc(sizeof *node);
        if (!node)
            abort();
        *node = (Node){list, {i, i}};
        list = node;
    }
}

static void walk_list(void)
{
    long sum = 0;
    for (int pass = 0; pass < 4; pass++)
        for (const Node *node = list; node; node = node->next)
            sum += node->value[1];
    BENCHGRIND_ESCAPE(sum);
}

enum { SIDE = 128 };
static double *matrix;

static void make_matrix(void)
{
    matrix = calloc((size_t)SIDE * SIDE, sizeof *matrix);
}

static void walk_columns(void)
{
    double sum = 0;
    for (int column = 0; column < WORK(100); column++)
        for (int row = 0; row < SIDE; row++)
            sum += matrix[row * SIDE + column];
    BENCHGRIND_ESCAPE(sum);
}

static int keys[WORK(250)];

static void make_keys(void)
{
    for (unsigned i = 0; i < WORK(250); i++)
        keys[i] = (int)(i * 2654435761U >> 8);
}

static int compare_keys(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void sort_keys(void)
{
    qsort(keys, WORK(250), sizeof *keys, compare_keys);
}

UNUSED_EDIT(fourth)

static void format_text(void)
{
    char text[100];
    for (int i = 0; i < WORK(50); i++)
        (void)snprintf(text, sizeof text, "item %d of %s weighs %.2f", i, "the list", i * 0.37);
    BENCHGRIND_ESCAPE(text);
}

static char *source, *target;

static void make_text(void)
{
    source = calloc(1, 9000);
    target = calloc(1, 9000);
    if (source)
        memset(source, 'x', 8000);
}

static void copy_text(void)
{
    for (int i = 0; i < WORK(50); i++) {
        memcpy(target, source, strlen(source) + 1);
        BENCHGRIND_CLOBBER();
    }
}

const Case first_cases[] = {
    {"stack-and-global", NULL, stack_and_global},
    {"tiny", NULL, tiny},
    {"constants", NULL, constants},
    {"walk-list", make_list, walk_list},
    {"walk-columns", make_matrix, walk_columns},
    {"sort-keys", make_keys, sort_keys},
    {"format-text", NULL, format_text},
    {"copy-text", make_text, copy_text},
    {NULL, NULL, NULL},
};
