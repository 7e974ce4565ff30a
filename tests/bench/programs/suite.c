/* Two hundred BENCH regions of about equal cost, for --jobs. */
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/benchgrind.h>

enum { REGIONS = 200, ITEMS = 8000 };

static int by_value(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int main(void)
{
    static int items[ITEMS];
    for (int region = 0; region < REGIONS; region++) {
        char name[32];
        snprintf(name, sizeof name, "sort/%d", region);
        BENCHGRIND_BENCH (name) {
            for (int i = 0; i < ITEMS; i++)
                items[i] = (i * 7919 + region) % 10007;
            qsort(items, ITEMS, sizeof items[0], by_value);
        }
    }
    return 0;
}
