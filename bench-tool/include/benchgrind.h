/* Benchgrind's markers: the only part of Benchgrind that a program sees. Nothing to link.
 *
 *     BENCHGRIND_START("sort");          BENCHGRIND_BENCH("hash") {
 *     sort(items, n);                        BENCHGRIND_ESCAPE(key);
 *     BENCHGRIND_OPS(n);                     uint64_t h = hash(key);
 *     BENCHGRIND_STOP();                     BENCHGRIND_ESCAPE(h);
 *                                        }
 *
 * -DNBENCHGRIND removes the markers. On processors other than amd64, x86 and arm64, and with
 * -DBENCHGRIND_CLIENT_REQUESTS, they need valgrind.h. Names that end in an underscore are private.
 *
 * Copyright (c) 2026 The Benchgrind authors. SPDX-License-Identifier: MIT */
#ifndef BENCHGRIND_H
#define BENCHGRIND_H

/* ---- The binary interface. Compiled programs depend on these values: add, never change. ---- */

#define BENCHGRIND_MARKER_VERSION 1

enum benchgrind_marker {
    BENCHGRIND_MARKER_START = 1, /* operand: the name */
    BENCHGRIND_MARKER_STOP = 2,
    BENCHGRIND_MARKER_PAUSE = 3,
    BENCHGRIND_MARKER_RESUME = 4,
    BENCHGRIND_MARKER_OPS = 5,          /* operand: the count */
    BENCHGRIND_MARKER_RUNNING = 6,      /* answer: 1 under the tool */
    BENCHGRIND_MARKER_BENCH_BEGIN = 7,  /* operand: the name */
    BENCHGRIND_MARKER_BENCH_NEXT = 8,   /* answer: passes to run before asking again, 0 to end */
    BENCHGRIND_MARKER_BENCH_ENTER = 9,  /* a pass begins */
    BENCHGRIND_MARKER_BENCH_LEAVE = 10, /* a pass ends */
    BENCHGRIND_MARKER_BENCH_END = 11,   /* control leaves the BENCH statement, by any route */
    BENCHGRIND_MARKER_ALLOCATED = 12,   /* operands: the block and its size */
    BENCHGRIND_MARKER_FREED = 13        /* operand: the block */
};

/* ---- Barriers against the optimiser. They emit no instruction of their own. ---- */

#define BENCHGRIND_CLOBBER() __extension__({ __asm__ __volatile__("" ::: "memory"); })

#if defined(__SSE2__)
#define BENCHGRIND_FLOAT_ "+x"
#elif defined(__aarch64__)
#define BENCHGRIND_FLOAT_ "+w"
#else
#define BENCHGRIND_FLOAT_ "+m"
#endif

#ifdef __cplusplus
#define BENCHGRIND_CAST_(type, value) static_cast<type>(value)
#else
#define BENCHGRIND_CAST_(type, value) ((type)(value))
#endif

#define BENCHGRIND_INLINE_ static __inline__ __attribute__((__always_inline__, __unused__))

/* Words and floats stay in their registers; anything else escapes by its address. */
#ifdef __cplusplus
extern "C++" {
#include <type_traits>

template <int Kind> struct benchgrind_kind_ {
};

template <class T> BENCHGRIND_INLINE_ void benchgrind_escape_(T &value, benchgrind_kind_<0>)
{
    __asm__ __volatile__("" : : "r"(__builtin_addressof(value)) : "memory");
}

template <class T> BENCHGRIND_INLINE_ void benchgrind_escape_(T &value, benchgrind_kind_<1>)
{
    __asm__ __volatile__("" : "+r"(value) : : "memory");
}

template <class T> BENCHGRIND_INLINE_ void benchgrind_escape_(T &value, benchgrind_kind_<2>)
{
    __asm__ __volatile__("" : BENCHGRIND_FLOAT_(value) : : "memory");
}

template <class T> BENCHGRIND_INLINE_ void benchgrind_escape_(T &&value)
{
    typedef typename std::remove_reference<T>::type Value;
    constexpr bool whole = std::is_integral<Value>::value || std::is_pointer<Value>::value ||
                           std::is_enum<Value>::value;
    /* Functions and incomplete types have no size. */
    typedef typename std::conditional<whole, Value, char>::type Sized;
    constexpr bool word = whole && sizeof(Sized) <= sizeof(void *) && !std::is_const<Value>::value;
    constexpr bool real = std::is_same<Value, float>::value || std::is_same<Value, double>::value;
    benchgrind_escape_(value, benchgrind_kind_<word + 2 * real>());
}
}
#define BENCHGRIND_ESCAPE(...) benchgrind_escape_(__VA_ARGS__)
#else
#define BENCHGRIND_HAS_TYPE_(x, type) __builtin_types_compatible_p(__typeof__(x), type)
#define BENCHGRIND_IS_REAL_(x) (BENCHGRIND_HAS_TYPE_(x, float) || BENCHGRIND_HAS_TYPE_(x, double))
/* Type classes 1 to 5 are the integers and pointers. The comma operator unmasks an array. */
#define BENCHGRIND_IS_WORD_(x)                                             \
    (__builtin_classify_type(x) >= 1 && __builtin_classify_type(x) <= 5 && \
     BENCHGRIND_HAS_TYPE_(x, __typeof__((void)0, (x))) && sizeof(__typeof__(x)) <= sizeof(void *))
#define BENCHGRIND_KEEP_IF_(test, constraint, x, stand_in)                                 \
    __builtin_choose_expr(test, __extension__({                                            \
                              __asm__ __volatile__(                                        \
                                  ""                                                       \
                                  : constraint(__builtin_choose_expr(test, (x), stand_in)) \
                                  :                                                        \
                                  : "memory");                                             \
                          }),                                                              \
                          (void)0)
#define BENCHGRIND_ESCAPE(x)                                                             \
    __extension__({                                                                      \
        BENCHGRIND_KEEP_IF_(BENCHGRIND_IS_WORD_(x), "+r", x, *(int *)1);                 \
        BENCHGRIND_KEEP_IF_(BENCHGRIND_IS_REAL_(x), BENCHGRIND_FLOAT_, x, *(float *)1);  \
        __builtin_choose_expr(BENCHGRIND_IS_WORD_(x) || BENCHGRIND_IS_REAL_(x), (void)0, \
                              __extension__({                                            \
                                  __asm__ __volatile__("" : : "r"(&(x)) : "memory");     \
                              }));                                                       \
    })
#endif

/* ---- Markers ---- */

#define BENCHGRIND_JOIN2_(a, b) a##b
#define BENCHGRIND_JOIN_(a, b) BENCHGRIND_JOIN2_(a, b)
#define BENCHGRIND_UNIQUE_ BENCHGRIND_JOIN_(benchgrind_passes_, __COUNTER__)
#define BENCHGRIND_BENCH(name) BENCHGRIND_BENCH_(name, BENCHGRIND_UNIQUE_)

#ifdef NBENCHGRIND

#define BENCHGRIND_UNUSED_(x) BENCHGRIND_CAST_(void, 0 && ((void)(x), 0))
#define BENCHGRIND_START(name) BENCHGRIND_UNUSED_(name)
#define BENCHGRIND_STOP() BENCHGRIND_CAST_(void, 0)
#define BENCHGRIND_PAUSE() BENCHGRIND_CAST_(void, 0)
#define BENCHGRIND_RESUME() BENCHGRIND_CAST_(void, 0)
#define BENCHGRIND_OPS(n) BENCHGRIND_UNUSED_(n)
#define BENCHGRIND_RUNNING() 0
#define BENCHGRIND_ALLOCATED(block, size) (BENCHGRIND_UNUSED_(block), BENCHGRIND_UNUSED_(size))
#define BENCHGRIND_FREED(block) BENCHGRIND_UNUSED_(block)
#define BENCHGRIND_BENCH_(name, passes)                                   \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): it is declared here */ \
    for (int passes = (BENCHGRIND_UNUSED_(name), 1); passes; (passes) = 0)

#else

/* A marker is a jump over a signature, and changes no register unless it is answered. SIGNAL_ has
 * no operand, TELL_ has one and TELL2_ two; ASK_ replaces its operand with the answer. */
#if defined(BENCHGRIND_CLIENT_REQUESTS) || \
    !(defined(__x86_64__) || defined(__i386__) || defined(__aarch64__))

/* Elsewhere it is one of Valgrind's client requests, whose own instructions count. */
#include <valgrind/valgrind.h>

#define BENCHGRIND_REQUEST_(marker, otherwise, first, second)                                   \
    VALGRIND_DO_CLIENT_REQUEST_EXPR(                                                            \
        otherwise, VG_USERREQ_TOOL_BASE('B', 'G') + 256 * BENCHGRIND_MARKER_VERSION + (marker), \
        first, second, 0, 0, 0)
#define BENCHGRIND_TELL2_(marker, first, second) \
    BENCHGRIND_CAST_(void, BENCHGRIND_REQUEST_(marker, 0, first, second))
#define BENCHGRIND_TELL_(marker, operand) BENCHGRIND_TELL2_(marker, operand, 0)
#define BENCHGRIND_SIGNAL_(marker) BENCHGRIND_TELL_(marker, 0)
#define BENCHGRIND_ASK_(marker, otherwise) BENCHGRIND_REQUEST_(marker, otherwise, otherwise, 0)

#elif defined(__x86_64__) || defined(__i386__)

#define BENCHGRIND_CODE_ ".byte 0xeb, 8, 0x0f, 0x1f, 0x84, 0, 0x42, 0x47, %c[kind], 1"
#if defined(__i386__) && !defined(__OPTIMIZE__)
/* Or clang would reload its GOT pointer inside a region, for the name of the next. */
#define BENCHGRIND_SPOILS_ "eax", "memory"
#else
#define BENCHGRIND_SPOILS_ "memory"
#endif
#define BENCHGRIND_SIGNAL_(marker)                                                          \
    __extension__({                                                                         \
        __asm__ __volatile__(BENCHGRIND_CODE_ : : [kind] "i"(marker) : BENCHGRIND_SPOILS_); \
    })
#define BENCHGRIND_TELL_(marker, operand)                                                       \
    __extension__({                                                                             \
        __asm__ __volatile__(BENCHGRIND_CODE_ : : [kind] "i"(marker), "a"(operand) : "memory"); \
    })
#define BENCHGRIND_TELL2_(marker, first, second)                           \
    __extension__({                                                        \
        __asm__ __volatile__(BENCHGRIND_CODE_                              \
                             :                                             \
                             : [kind] "i"(marker), "a"(first), "d"(second) \
                             : "memory");                                  \
    })
#define BENCHGRIND_ASK_(marker, otherwise)                        \
    __extension__({                                               \
        unsigned long benchgrind_answer_;                         \
        __asm__ __volatile__(BENCHGRIND_CODE_                     \
                             : "=a"(benchgrind_answer_)           \
                             : [kind] "i"(marker), "0"(otherwise) \
                             : "memory");                         \
        benchgrind_answer_;                                       \
    })

#else /* arm64 */

#define BENCHGRIND_CODE_ "b .+12\n\tmovz xzr, 0x4742\n\tmovz xzr, 256 + %c[kind]"
#if defined(__clang__) && defined(__OPTIMIZE__)
/* clang would schedule the next name's adrp into this region. Only a write to sp stops that. */
#define BENCHGRIND_SIGNAL_(marker)                           \
    __extension__({                                          \
        register unsigned long benchgrind_sp_ __asm__("sp"); \
        __asm__ __volatile__(BENCHGRIND_CODE_                \
                             : "=r"(benchgrind_sp_)          \
                             : [kind] "i"(marker)            \
                             : "memory");                    \
    })
#else
#define BENCHGRIND_SIGNAL_(marker) \
    __extension__({ __asm__ __volatile__(BENCHGRIND_CODE_ : : [kind] "i"(marker) : "memory"); })
#endif
#define BENCHGRIND_TELL_(marker, operand)                                      \
    __extension__({                                                            \
        register __typeof__(operand) benchgrind_x0_ __asm__("x0") = (operand); \
        __asm__ __volatile__(BENCHGRIND_CODE_                                  \
                             :                                                 \
                             : [kind] "i"(marker), "r"(benchgrind_x0_)         \
                             : "memory");                                      \
    })
#define BENCHGRIND_TELL2_(marker, first, second)                                            \
    __extension__({                                                                         \
        __typeof__(second) benchgrind_second_ = (second);                                   \
        register __typeof__(first) benchgrind_x0_ __asm__("x0") = (first);                  \
        register __typeof__(second) benchgrind_x1_ __asm__("x1") = benchgrind_second_;      \
        __asm__ __volatile__(BENCHGRIND_CODE_                                               \
                             :                                                              \
                             : [kind] "i"(marker), "r"(benchgrind_x0_), "r"(benchgrind_x1_) \
                             : "memory");                                                   \
    })
#define BENCHGRIND_ASK_(marker, otherwise)                                 \
    __extension__({                                                        \
        register unsigned long benchgrind_x0_ __asm__("x0") = (otherwise); \
        __asm__ __volatile__(BENCHGRIND_CODE_                              \
                             : "+r"(benchgrind_x0_)                        \
                             : [kind] "i"(marker)                          \
                             : "memory");                                  \
        benchgrind_x0_;                                                    \
    })

#endif

#define BENCHGRIND_NAME_(name) BENCHGRIND_CAST_(const char *, name)
#define BENCHGRIND_BLOCK_(block) BENCHGRIND_CAST_(const volatile void *, block)
#define BENCHGRIND_COUNT_(n) BENCHGRIND_CAST_(unsigned long, n)

#if defined(__aarch64__) && defined(__cplusplus)
/* A name may point into a temporary, which outlives a call but not a declaration. */
extern "C++" {
template <int Marker> BENCHGRIND_INLINE_ int benchgrind_open_(const char *name)
{
    BENCHGRIND_TELL_(Marker, name);
    return 0;
}
}
#define BENCHGRIND_OPEN_(marker, name) BENCHGRIND_CAST_(void, benchgrind_open_<marker>(name))
#else
#define BENCHGRIND_OPEN_(marker, name) BENCHGRIND_TELL_(marker, BENCHGRIND_NAME_(name))
#endif

#define BENCHGRIND_START(name) BENCHGRIND_OPEN_(BENCHGRIND_MARKER_START, name)
#define BENCHGRIND_STOP() BENCHGRIND_SIGNAL_(BENCHGRIND_MARKER_STOP)
#define BENCHGRIND_PAUSE() BENCHGRIND_SIGNAL_(BENCHGRIND_MARKER_PAUSE)
#define BENCHGRIND_RESUME() BENCHGRIND_SIGNAL_(BENCHGRIND_MARKER_RESUME)
#define BENCHGRIND_OPS(n) BENCHGRIND_TELL_(BENCHGRIND_MARKER_OPS, BENCHGRIND_COUNT_(n))
#define BENCHGRIND_RUNNING() (BENCHGRIND_ASK_(BENCHGRIND_MARKER_RUNNING, 0UL) != 0)
#define BENCHGRIND_ALLOCATED(block, size)                                    \
    BENCHGRIND_TELL2_(BENCHGRIND_MARKER_ALLOCATED, BENCHGRIND_BLOCK_(block), \
                      BENCHGRIND_COUNT_(size))
#define BENCHGRIND_FREED(block) BENCHGRIND_TELL_(BENCHGRIND_MARKER_FREED, BENCHGRIND_BLOCK_(block))

/* Returns a value only because gcc -O0 would end a void function with a nop. */
BENCHGRIND_INLINE_ int benchgrind_bench_end_(__attribute__((__unused__)) unsigned long *passes)
{
    BENCHGRIND_SIGNAL_(BENCHGRIND_MARKER_BENCH_END);
    return 0;
}

/* Makes the countdown depend on a point after the pass, so that it cannot drift into the body. */
#define BENCHGRIND_HOLD_(passes) __extension__({ __asm__ __volatile__("" : "+r"(passes)); })

/* The loop's own instructions lie between BEGIN and END but outside ENTER and LEAVE, where nothing
 * counts. The switch gives `break` somewhere to go that still passes LEAVE.
 * NOLINTBEGIN(bugprone-macro-parentheses): `passes` is being declared. */
#define BENCHGRIND_BENCH_(name, passes)                                                            \
    for (unsigned long passes __attribute__((__cleanup__(benchgrind_bench_end_))) =                \
             (BENCHGRIND_OPEN_(BENCHGRIND_MARKER_BENCH_BEGIN, name),                               \
              BENCHGRIND_ASK_(BENCHGRIND_MARKER_BENCH_NEXT, 1UL));                                 \
         passes; BENCHGRIND_SIGNAL_(BENCHGRIND_MARKER_BENCH_LEAVE), BENCHGRIND_HOLD_(passes),      \
                              (passes) = __builtin_expect((passes) > 1, 1)                         \
                                             ? (passes)-1                                          \
                                             : BENCHGRIND_ASK_(BENCHGRIND_MARKER_BENCH_NEXT, 0UL)) \
        switch (BENCHGRIND_SIGNAL_(BENCHGRIND_MARKER_BENCH_ENTER), 0)                              \
        default:
/* NOLINTEND(bugprone-macro-parentheses) */

#endif /* NBENCHGRIND */

/* In C++, a region that ends with its block, also when an exception leaves it. */
#ifdef __cplusplus
extern "C++" {
struct benchgrind_scope_ {
    __attribute__((__always_inline__)) ~benchgrind_scope_()
    {
        BENCHGRIND_STOP();
    }
};
}
/* The guard comes second, as computing the name may throw. */
#define BENCHGRIND_SCOPE(name) \
    BENCHGRIND_START(name);    \
    __attribute__((__unused__)) benchgrind_scope_ BENCHGRIND_UNIQUE_
#endif
#endif
