/* The set of pages that are mapped and not yet touched. Zeroed, it is empty. */
#ifndef BG_SIM_CPU_PAGES_H
#define BG_SIM_CPU_PAGES_H

#include "sim/map.h"

enum { KNOWN_PAGES = 512 };

typedef struct {
    Map groups;                  /* by 1 + a page's number / 64: a bit for each fresh page */
    uint64_t known[KNOWN_PAGES]; /* by their low bits: pages found not to be fresh */
} FreshPages;

void pages_add(FreshPages *pages, Pool *pool, uint64_t first, uint64_t count);
void pages_remove(FreshPages *pages, uint64_t first, uint64_t count);
bool pages_touch_unknown(FreshPages *pages, uint64_t page);

/* Returns whether the page was fresh. */
static inline bool pages_touch(FreshPages *pages, uint64_t page)
{
    return __builtin_expect(pages->known[page % KNOWN_PAGES] != page, 0) &&
           pages_touch_unknown(pages, page);
}

/* Says, a byte a page, which of these fresh pages have been touched out of the model's sight. */
typedef void PageProbe(uint64_t first, size_t count, uint8_t *touched);

/* Removes the pages that the probe finds touched. */
void pages_review(FreshPages *pages, PageProbe *probe);

#endif
