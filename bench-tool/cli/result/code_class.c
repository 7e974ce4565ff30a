/* Tells the user's own code from the allocator and the C and C++ runtimes, by name. */
#include "cli/result/result.h"

#include <string.h>

const char *const code_class_labels[CODE_CLASS_COUNT] = {"own code", "allocator", "C library"};

/* In these lists a final `*` stands for any ending. Otherwise a name may go on only with a
 * suffix such as ".so.6", ".part.0" or "@@GLIBC_2.2.5". */
static const char runtime_objects[] =
    "ld|ld-*|ld64|libc|libc-2|libm|libm-2|libmvec|libpthread*|libdl|librt|libgcc_s|libatomic|"
    "libstdc++|libc++|libc++abi|vgpreload_*";

static const char allocator_objects[] = "libjemalloc*|libmimalloc*|libtcmalloc*|libtbbmalloc*";

/* Allocators' entry points and workers, wherever they were linked. */
static const char allocator_functions[] =
    "malloc|calloc|realloc|reallocarray|free|cfree|memalign|aligned_alloc|posix_memalign|valloc|"
    "pvalloc|__libc_malloc*|__libc_calloc|__libc_realloc|__libc_free|_int_malloc|_int_realloc|"
    "_int_free*|_int_memalign|_mid_memalign|sysmalloc*|malloc_consolidate|unlink_chunk|tcache_init|"
    "ptmalloc_init|operator new*|operator delete*|je_*|_rjem_*|_mi_*|mi_malloc*|mi_free*|"
    "tcmalloc::*|__rust_alloc*|__rust_dealloc|__rust_realloc|__rdl_*";

/* Names that belong to the allocator only inside a runtime. */
static const char runtime_allocator_functions[] =
    "brk|sbrk|__brk|__sbrk|__glibc_morecore|__default_morecore|systrim|mremap_chunk|munmap_chunk|"
    "arena_*|new_heap|alloc_new_heap|heap_trim|alloc_perturb|tcache_*|malloc_*";

/* In a static program, names that only the C library may define. */
static const char linked_runtime_functions[] =
    "__libc_*|_IO_*|_dl_*|__mem*|__str*|__stp*|__wcs*|__vfprintf*|__printf*|__pthread_*";

static bool listed(const char *list, const char *name)
{
    size_t stem = strcspn(name, ".@");
    for (const char *entry = list, *end; *entry; entry = *end ? end + 1 : end) {
        end = strchrnul(entry, '|');
        size_t length = (size_t)(end - entry);
        if (end[-1] == '*' ? strncmp(entry, name, length - 1) == 0
                           : length == stem && strncmp(entry, name, length) == 0)
            return true;
    }
    return false;
}

CodeClass function_class(const Function *function)
{
    if (listed(allocator_functions, function->name) || listed(allocator_objects, function->object))
        return CODE_ALLOCATOR;
    if (listed(runtime_objects, function->object))
        return listed(runtime_allocator_functions, function->name) ? CODE_ALLOCATOR : CODE_RUNTIME;
    return listed(linked_runtime_functions, function->name) ? CODE_RUNTIME : CODE_OWN;
}
