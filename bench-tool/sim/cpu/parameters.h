/* Every number of the modelled core. Changing one changes results, so it raises the version.
 *
 * The core is no one chip: it lies between Zen 3 and Ice Lake. A source is one of
 *   typical   a commonly quoted figure for cores of that generation, or the middle of their range;
 *   chosen    by judgement, and kept on the calibration and tuning sets of tests/accuracy. */
#ifndef BG_SIM_CPU_PARAMETERS_H
#define BG_SIM_CPU_PARAMETERS_H

#include <stdint.h>

enum { CPU_MODEL_VERSION = 1 };

/* Time is counted in fractions of a cycle. */
typedef uint64_t Ticks;
enum { TICKS_PER_CYCLE = 256 };
#define CYCLES(n) ((uint32_t)((n)*TICKS_PER_CYCLE))

enum {
    /* Front end */
    WIDTH = 5,                   /* typical: 5 or 6 instructions a cycle */
    WINDOW = 288,                /* typical: 256 to 352 operations */
    SCHEDULER = 112,             /* typical: 96 to 160 of them may be waiting for their inputs */
    LONG_WAIT = CYCLES(16),      /* chosen: a block that takes longer waits in the scheduler */
    TAKEN_BRANCH = CYCLES(1),    /* typical: from one taken branch to the next */
    COMPUTED_BRANCH = CYCLES(2), /* typical: the same for a return or an indirect branch */
    VARYING_BRANCH = CYCLES(4),  /* chosen: and for one whose target keeps changing */
    MISPREDICTION = CYCLES(18),  /* typical: 13 to 18, from when the condition is known */
    CODE_FROM_L2 = CYCLES(7),    /* chosen: less than L2_LATENCY, as fetching runs ahead */
    NEXT_CODE_LINE = CYCLES(4),  /* typical: 16 bytes a cycle */
    PREDICTOR_TABLES = 6,        /* typical of TAGE */
    PREDICTOR_TABLE_BITS = 11,   /* chosen */
    SETTLED_STREAK = 64,   /* chosen: a branch that goes one way so often leaves the tables alone */
    TARGET_TABLE_BITS = 9, /* typical: 3,072 indirect targets in all */

    /* Loads and stores */
    LINE_BYTES = 64,
    L1_BYTES = 32 << 10,        /* typical: 32 or 48 KiB; code has as much */
    L1_WAYS = 8,                /* typical */
    L2_BYTES = 1 << 20,         /* typical: 0.5 to 1.25 MiB */
    L2_WAYS = 8,                /* typical */
    L3_BYTES = 32 << 20,        /* typical */
    L3_WAYS = 16,               /* typical */
    L1_LATENCY = CYCLES(5),     /* typical: 4 or 5 */
    VECTOR_LOAD = CYCLES(2),    /* typical: 7 in all into a vector register */
    L2_LATENCY = CYCLES(14),    /* typical */
    L3_LATENCY = CYCLES(55),    /* typical: 46 to 70 */
    RAM_LATENCY = CYCLES(450),  /* typical: 140 ns in a server */
    L2_LINE = CYCLES(2),        /* typical: 32 bytes a cycle */
    L3_LINE = CYCLES(4),        /* typical: 16 bytes a cycle */
    RAM_LINE = CYCLES(14),      /* typical: 14 GB/s for one core */
    MISSES_IN_FLIGHT = 16,      /* typical: 12 to 24 */
    PREFETCH_STRIDE_LINES = 64, /* chosen: the longest stride that is followed */
    PREFETCH_STRIDE_NODES = 8,  /* typical: the same through small heap blocks */
    PAGE_BYTES = 4096,
    TLB1_PAGES = 64,                /* typical */
    TLB2_PAGES = 2048,              /* typical */
    TLB_WAYS = 8,                   /* typical */
    TLB2_LATENCY = CYCLES(7),       /* typical */
    PAGE_WALK = CYCLES(60),         /* typical: about one access to L3 */
    FORWARDING = CYCLES(5),         /* typical: from a store's data to a load of it */
    RENAMED_FORWARDING = CYCLES(1), /* chosen: the same for a word at a register plus a constant */
    FAILED_FORWARDING = CYCLES(15), /* typical: the load is wider than the store */

    /* Serial work */
    ATOMIC = CYCLES(12),         /* typical: 8 to 20, uncontended */
    FENCE = CYCLES(45),          /* typical: 35 to 65 */
    STRING_START = CYCLES(25),   /* typical: of an instruction with `rep` */
    STRING_BYTES_PER_CYCLE = 32, /* typical: moving and storing */
    STRING_COMPARE = CYCLES(2),  /* typical: for each element compared or scanned */
    UNKNOWN_CYCLES = 50,         /* typical of microcode: for what has no row below */
    SYSTEM_CALL = CYCLES(750),   /* typical: 200 to 1,700, by the kernel's mitigations */
    KERNEL_BYTES_PER_CYCLE = 8,  /* typical: copying to and from the page cache */
    VDSO_CALL = CYCLES(70),      /* typical: reading the clock */
    PAGE_FAULT = CYCLES(5000),   /* typical: 2,000 on bare metal to 8,000 in a guest */
    PAGE_FILLED = CYCLES(1000),  /* typical: without the fault, as MAP_POPULATE does it */
};

/* What an instruction waits for when the core has too few of them. */
typedef enum {
    PORT_NONE,
    PORT_INTEGER,
    PORT_MULTIPLIER,
    PORT_VECTOR,
    PORT_FLOAT,
    PORT_LOAD,
    PORT_STORE,
    PORT_DIVIDER,
    PORT_COUNT
} Port;

/* All typical. An instruction costs as much as the last row among its operations.
 * X(name, latency, port, cycles for which it holds the port) */
#define OPERATIONS(X)                                        \
    X(MOVE, 0, PORT_NONE, 0)                                 \
    X(LOAD, 0, PORT_LOAD, 0.4)                               \
    X(STORE, 0, PORT_STORE, 0.6)                             \
    X(INTEGER, 1, PORT_INTEGER, 0.25)                        \
    X(VECTOR, 1, PORT_VECTOR, 0.33)                          \
    X(BIT_SCAN, 2.5, PORT_INTEGER, 0.5)                      \
    X(MULTIPLY, 3, PORT_MULTIPLIER, 1)                       \
    X(WIDE_MULTIPLY, 4, PORT_MULTIPLIER, 1.5)                \
    X(LANE_CROSSING, 3, PORT_VECTOR, 1)                      \
    X(FLOAT, 3.5, PORT_FLOAT, 0.4)                           \
    X(VECTOR_MULTIPLY, 4, PORT_FLOAT, 0.5)                   \
    X(CONVERT, 5, PORT_FLOAT, 1)                             \
    X(TEXT_COMPARE, 10, PORT_VECTOR, 3)                      \
    X(DIVIDE_32, 11, PORT_DIVIDER, 6)                        \
    X(FLOAT_DIVIDE_32, 11, PORT_DIVIDER, 3.5)                \
    X(FLOAT_DIVIDE_64, 13.5, PORT_DIVIDER, 4.5)              \
    X(DIVIDE_64, 15, PORT_DIVIDER, 9)                        \
    X(ROOT_32, 13, PORT_DIVIDER, 4.5)                        \
    X(ROOT_64, 19, PORT_DIVIDER, 8)                          \
    X(TIME_STAMP, 30, PORT_DIVIDER, 30)                      \
    X(UNKNOWN, UNKNOWN_CYCLES, PORT_DIVIDER, UNKNOWN_CYCLES) \
    X(PAUSE, 65, PORT_DIVIDER, 65)

#define OPERATION_ENUMERATOR(name, ...) OP_##name,
typedef enum { OPERATIONS(OPERATION_ENUMERATOR) OP_COUNT } Operation;

static inline Ticks later(Ticks a, Ticks b)
{
    return a > b ? a : b;
}

static inline Ticks earlier(Ticks a, Ticks b)
{
    return a < b ? a : b;
}

#endif
