/* The figures of a native result, read from its regions (docs/native-timing.md). */
#ifndef BG_CLI_RESULT_FIGURE_H
#define BG_CLI_RESULT_FIGURE_H

#include "cli/result/result.h"

#define WALL_KEY "wall_ns"
#define CPU_KEY "cpu_ns"
#define CYCLES_KEY "cycles"

/* Every value is for one operation. A region without OPS has one operation for each call. */
typedef struct {
    const char *key;       /* WALL_KEY, CPU_KEY, CYCLES_KEY, or perf's name of a counter */
    const char *label;     /* "Wall time", "CPU time", "Cycles", or the key */
    const char *unit;      /* "ns" or "" */
    const json_t *samples; /* an array of numbers, one for each run; never empty */
    double min, median, max;
    double spread;  /* the interquartile range, as a fraction of the median */
    double counted; /* the share of the time that a counter ran: below 1, it was scaled up */
    bool derived;   /* cycles from CPU time and a calibration, not from a counter */
    bool user_only; /* a counter that leaves the kernel out */
} Figure;

enum { MAX_FIGURES = 24, MAX_SAMPLES = 1000 };

/* Fills in wall time, CPU time, cycles and the counters, those that the region has, and returns
 * how many. A simulated region, or NULL, has none. */
size_t figures_of(const Region *region, Figure figures[MAX_FIGURES]);

bool figure_find(const Region *region, const char *key, Figure *figure);

/* A figure's samples as a new array. */
double *figure_samples(const Figure *figure, size_t *count);

/* What a region's figures were divided by: `ops`, or else `calls`. At least 1. */
uint64_t region_operations(const Region *region);

/* NULL, or a new string that says what is wrong with the figures of a native result's region. */
char *figures_problem(const json_t *region);

/* A value of this figure in four digits, such as "12.35 ns", "1.500 ms" or "3.001". */
enum { FIGURE_TEXT_SIZE = 96 };
const char *figure_text(char text[FIGURE_TEXT_SIZE], const Figure *figure, double value);

/* "calibrated", "scaled from 48%, user mode only", …, or "". */
const char *figure_remark(char text[FIGURE_TEXT_SIZE], const Figure *figure);

#endif
