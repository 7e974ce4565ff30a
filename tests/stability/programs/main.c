/* Runs every case as a region. An argument that starts with `r` reverses the order. */
#include "cases.h"

#include <stdlib.h>

enum { MAX_CASES = 32 };

UNUSED_EDIT(main)

__attribute__((noinline)) static void measure(const Case *each)
{
    if (each->prepare)
        each->prepare();
    BENCHGRIND_START(each->name);
    each->run();
    BENCHGRIND_STOP();
}

static void allocate_earlier(void)
{
    static void *volatile kept;
    kept = malloc(1);
#ifdef EDIT_HEAP
    for (size_t i = 1; i <= 3; i++)
        kept = malloc(EDIT_HEAP * i);
#endif
    (void)kept;
}

int main(int argc, char **argv)
{
#ifdef EDIT_FRAMES
    char frame[EDIT_FRAMES];
    BENCHGRIND_ESCAPE(frame);
#endif
    const Case *order[MAX_CASES];
    int count = 0;
    allocate_earlier();
    puts("start"); /* the stream's buffer is allocated outside every region */
    for (const Case *each = first_cases; each->name; each++)
        order[count++] = each;
    for (const Case *each = second_cases; each->name; each++)
        order[count++] = each;
    for (int i = 0; i < count; i++)
        measure(order[argc > 1 && argv[1][0] == 'r' ? count - 1 - i : i]);
    for (const Case *each = last_cases; each->name; each++)
        measure(each);
    return 0;
}
