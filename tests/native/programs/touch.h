/* Work that can be counted by hand: each page that is touched is one page fault. */
#ifndef TOUCH_H
#define TOUCH_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static inline void touch(size_t pages)
{
    size_t page = (size_t)getpagesize(), size = pages * page;
    volatile char *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        abort();
    madvise((void *)memory, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += page)
        memory[at] = 1;
    munmap((void *)memory, size);
}

#endif
