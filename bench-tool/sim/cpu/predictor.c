/* The table of branches, and the tables of guesses by path. */
#include "sim/cpu/predictor.h"

#include "sim/cpu/parameters.h"

enum { FIRST_BRANCH_BITS = 3, FIRST_TABLE_BITS = 3, SURE = 3 };

#define SQUARE(x) ((uint32_t)((x) * (x)))
#define POWER_2 SQUARE(PATH_MULTIPLIER)
#define POWER_4 SQUARE(POWER_2)
#define POWER_8 SQUARE(POWER_4)
#define POWER_16 SQUARE(POWER_8)
#define POWER_32 SQUARE(POWER_16)

/* In taken branches. The hash of the last n is the whole path's, less the part that is older. */
static const struct {
    uint32_t length, power;
} paths[PREDICTOR_TABLES] = {
    {2, POWER_2},
    {5, POWER_4 *PATH_MULTIPLIER},
    {10, POWER_8 *POWER_2},
    {20, POWER_16 *POWER_4},
    {48, POWER_32 *POWER_16},
    {112, SQUARE(POWER_32) * POWER_32 *POWER_16},
};

static Branch *place_of(const Predictor *predictor, uint64_t address)
{
    uint64_t mask = (UINT64_C(1) << predictor->branch_bits) - 1;
    uint64_t at = address * 0x9e3779b97f4a7c15u >> 32;
    while (predictor->branches[at & mask].address != address &&
           predictor->branches[at & mask].address != 0)
        at++;
    return &predictor->branches[at & mask];
}

static void grow_branches(Predictor *predictor, Pool *pool)
{
    Branch *old = predictor->branches;
    predictor->stamp++;
    size_t old_count = old ? (size_t)1 << predictor->branch_bits : 0;
    predictor->branch_bits = old ? predictor->branch_bits + 1 : FIRST_BRANCH_BITS;
    predictor->branches = pool_take(pool, sizeof(Branch) << predictor->branch_bits);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].address != 0)
            *place_of(predictor, old[i].address) = old[i];
    pool_give(pool, old, old_count * sizeof(Branch));
}

static uint32_t scramble(uint32_t number)
{
    number *= 0x2c9277b5u;
    number = (number ^ number >> 15) * 0x85ebca77u;
    return number ^ number >> 13;
}

Branch *predictor_branch(Predictor *predictor, uint64_t address, Pool *pool)
{
    if (4 * (predictor->branch_count + 1) > 3u << predictor->branch_bits)
        grow_branches(predictor, pool);
    Branch *branch = place_of(predictor, address);
    if (branch->address == 0)
        *branch = (Branch){.address = address, .name = scramble(++predictor->branch_count)};
    return branch;
}

static size_t table_bytes(uint32_t bits)
{
    return PREDICTOR_TABLES * sizeof(Guess) << bits;
}

/* An index is the top bits of a key, so each guess goes to both places that replace its own. */
static void grow_tables(GuessTables *tables, Pool *pool)
{
    GuessTables old = *tables;
    tables->bits = old.guesses ? old.bits + 1 : FIRST_TABLE_BITS;
    tables->guesses = pool_take(pool, table_bytes(tables->bits));
    for (size_t i = 0; old.guesses && i < (size_t)PREDICTOR_TABLES << tables->bits; i++) {
        tables->guesses[i] = old.guesses[i / 2];
        tables->guesses[i].useful = 0;
    }
    pool_give(pool, old.guesses, table_bytes(old.bits));
}

/* Where each table keeps its guess for one branch on the present path. */
typedef struct {
    Guess *guesses[PREDICTOR_TABLES];
    uint16_t tags[PREDICTOR_TABLES];
    unsigned matches; /* a bit for each table */
} Lookup;

static inline void look_up(Lookup *lookup, const Predictor *predictor, const GuessTables *tables,
                           const Branch *branch)
{
    uint32_t whole = predictor->path[predictor->path_end] + branch->name;
    unsigned matches = 0;
#pragma GCC unroll 8
    for (unsigned table = 0; table < PREDICTOR_TABLES; table++) {
        uint32_t older = predictor->path[(predictor->path_end - paths[table].length) % PATH_LENGTH];
        uint32_t key = whole - older * paths[table].power;
        lookup->guesses[table] =
            &tables->guesses[((uint64_t)table << 32 | key) >> (32 - tables->bits)];
        lookup->tags[table] = (uint16_t)(key >> 4 | 1);
        matches |= (unsigned)(lookup->guesses[table]->tag == lookup->tags[table]) << table;
    }
    lookup->matches = matches;
}

static inline void train(Guess *guess, uint16_t outcome)
{
    if (guess->outcome == outcome)
        guess->confidence += guess->confidence < SURE;
    else if (guess->confidence > 0)
        guess->confidence--;
    else
        guess->outcome = outcome;
}

/* Takes a place on a longer path, or makes those places easier to take next time. */
static void insert(const Lookup *lookup, unsigned first_table, uint16_t outcome)
{
    for (unsigned table = first_table; table < PREDICTOR_TABLES; table++) {
        if (lookup->guesses[table]->useful == 0) {
            *lookup->guesses[table] = (Guess){.tag = lookup->tags[table], .outcome = outcome};
            return;
        }
    }
    for (unsigned table = first_table; table < PREDICTOR_TABLES; table++)
        lookup->guesses[table]->useful--;
}

/* One more than the table with the longest path among the matches, or 0. */
static unsigned longest(unsigned matches)
{
    return 31 - (unsigned)__builtin_clz(2 * matches + 1);
}

static bool missed_by_path(Predictor *predictor, GuessTables *tables, Branch *branch,
                           uint16_t outcome)
{
    Lookup lookup;
    look_up(&lookup, predictor, tables, branch);
    unsigned first = longest(lookup.matches),
             second = longest(lookup.matches & ~(1u << first >> 1));
    Guess *best = first ? lookup.guesses[first - 1] : &branch->usual;
    Guess *other = second ? lookup.guesses[second - 1] : &branch->usual;

    /* A guess that has not yet been right twice running is trusted less than a shorter path's. */
    bool unproven = best->confidence == 0;
    bool missed = (unproven ? other : best)->outcome != outcome;
    bool best_right = best->outcome == outcome;
    if (best->outcome != other->outcome)
        best->useful = best_right ? best->useful + (best->useful < SURE) : best->useful >> 1;
    if (missed && !best_right) {
        insert(&lookup, first, outcome);
        tables->insertions++;
    }
    if (unproven && other != best)
        train(other, outcome);
    train(best, outcome);
    return missed;
}

bool predictor_missed(Predictor *predictor, Branch *branch, uint16_t outcome, bool indirect,
                      Pool *pool)
{
    /* The front end runs straight past a branch that it has never seen. */
    if (branch->outcomes_seen == 0) {
        branch->outcomes_seen = 1;
        branch->usual = (Guess){.outcome = outcome, .confidence = 1};
        return indirect || outcome != 0;
    }
    branch->outcomes_seen = 2;
    GuessTables *tables = indirect ? &predictor->targets : &predictor->directions;
    uint32_t full_bits = indirect ? TARGET_TABLE_BITS : PREDICTOR_TABLE_BITS;
    if (tables->bits < full_bits &&
        (!tables->guesses || 4 * tables->insertions > 1u << tables->bits))
        grow_tables(tables, pool);
    return missed_by_path(predictor, tables, branch, outcome);
}
