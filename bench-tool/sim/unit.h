/* A stretch of memory that the layout pin moves as one. */
#ifndef BG_SIM_UNIT_H
#define BG_SIM_UNIT_H

#include <stdint.h>

typedef enum {
    UNIT_CODE,    /* starts a line, among the code */
    UNIT_DATA,    /* starts a line, among the data */
    UNIT_BLOCK,   /* the same; its place is used again when it is freed */
    UNIT_MAPPING, /* starts a page */
    UNIT_LOOSE,   /* has no telling start, so the first byte touched starts a line */
} UnitKind;

typedef struct {
    uint64_t start, size;
    UnitKind kind;
} Extent;

typedef struct Placement Placement;

typedef struct Unit {
    uint64_t start;
    uint64_t span;  /* how far a site may use `shift` without looking the address up again */
    uint64_t shift; /* from its address to its place on `machine` */
    uint64_t size;
    uint32_t born;        /* of a block: how many machines there were when it was allocated */
    uint32_t serial;      /* of a block: orders blocks by allocation */
    Placement *others;    /* its places on other machines */
    uint32_t machine;     /* 0 before it is touched */
    uint32_t kind : 8;    /* a UnitKind */
    uint32_t crowded : 1; /* it holds heap blocks */
} Unit;

#endif
