/* Settings that the tool and the command both read. Each parser returns NULL, or what is wrong. */
#ifndef BG_SIM_SETTINGS_H
#define BG_SIM_SETTINGS_H

#include "sim/metrics.h"

typedef struct {
    uint32_t size, ways, line;
} Geometry;

#define DEFAULT_L1_GEOMETRY ((Geometry){32768, 8, 64})
#define DEFAULT_LL_GEOMETRY ((Geometry){8388608, 16, 64})

/* Recorded in the result. It goes up whenever the same trace would give other numbers. */
enum { CACHE_MODEL_VERSION = 1 };

/* SIZE,WAYS,LINE */
const char *geometry_parse(const char *text, Geometry *geometry);

/* L1,LL,RAM,BUS */
const char *cycle_weights_parse(const char *text, CycleWeights *weights);

/* Shard `index` of `count`, from 1. */
typedef struct {
    uint32_t index, count;
} Shard;

/* K/N */
const char *shard_parse(const char *text, Shard *shard);

/* Whether the outermost region of this name, given as its bytes, falls to the shard. */
bool shard_holds(Shard shard, const char *name);

#endif
