/* Memory for the library. It never calls malloc: a marker may stand inside an allocator, and the
 * program's heap must lie as it would without us. */
#ifndef BG_NATIVE_PAGES_H
#define BG_NATIVE_PAGES_H

#include <stddef.h>
#include <sys/mman.h>

/* Zeroed, and backed only where it is touched; or NULL. `near` is a hint, and may be NULL. */
static inline void *pages_map(void *near, size_t size)
{
    void *pages = mmap(near, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

/* At a fixed offset from the thread pointer, so that access calls nothing. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

#endif
