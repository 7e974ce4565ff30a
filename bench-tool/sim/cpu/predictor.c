/* The table of branches, and the tables of guesses by path. */
#include "sim/cpu/predictor.h"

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

/* The guesses for one branch on the present path, by length of path. The first is its usual way. */
typedef struct {
    Guess *guesses[1 + PREDICTOR_TABLES];
    uint16_t tags[1 + PREDICTOR_TABLES];
    unsigned matches; /* a bit for each */
} Lookup;

static inline void look_up(Lookup *lookup, const Predictor *predictor, GuessTables tables,
                           Branch *branch)
{
    uint32_t end = predictor->path_end, whole = predictor->path[end] + branch->name;
    unsigned matches = 1;
    lookup->guesses[0] = &branch->usual;
#pragma GCC unroll 8
    for (uint64_t table = 0; table < PREDICTOR_TABLES; table++) {
        uint32_t key =
            whole - predictor->path[(end - paths[table].length) % PATH_LENGTH] * paths[table].power;
        Guess *guess = &tables.guesses[(table << 32 | key) >> (32 - tables.bits)];
        uint16_t tag = (uint16_t)(key >> 5 | 1);
        matches |= (unsigned)(guess->tag == tag) << (1 + table);
        lookup->guesses[1 + table] = guess;
        lookup->tags[1 + table] = tag;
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

/* Takes places on longer paths, or makes those places easier to take next time. With only one, two
 * branches that met in it could evict each other for ever. */
static void insert(const Lookup *lookup, unsigned first, uint16_t outcome)
{
    unsigned taken = 0;
    for (unsigned i = first; i <= PREDICTOR_TABLES && taken < 2; i++) {
        if (lookup->guesses[i]->useful == 0) {
            *lookup->guesses[i] = (Guess){.tag = lookup->tags[i], .outcome = outcome};
            taken++;
        }
    }
    for (unsigned i = first; i <= PREDICTOR_TABLES && taken == 0; i++)
        lookup->guesses[i]->useful--;
}

static unsigned longest(unsigned matches)
{
    return 31 - (unsigned)__builtin_clz(matches | 1);
}

static bool missed_by_path(Predictor *predictor, GuessTables *tables, Branch *branch,
                           uint16_t outcome)
{
    Lookup lookup;
    look_up(&lookup, predictor, *tables, branch);
    unsigned first = longest(lookup.matches);
    Guess *best = lookup.guesses[first],
          *other = lookup.guesses[longest(lookup.matches ^ 1u << first)];
    bool best_right = best->outcome == outcome, other_right = other->outcome == outcome;
    bool proven = best->confidence != 0;
    best->useful += best_right & !other_right & (best->useful < SURE);
    if (__builtin_expect(best_right & proven, 1)) {
        best->confidence += best->confidence < SURE;
        return false;
    }

    /* A guess that has not yet been right twice running is trusted less than a shorter path's. */
    bool missed = proven || !other_right;
    best->useful >>= other_right & !best_right;
    if (missed && !best_right) {
        insert(&lookup, first + 1, outcome);
        tables->insertions++;
    }
    if (!proven && other != best)
        train(other, outcome);
    train(best, outcome);
    return missed;
}

bool predictor_missed(Predictor *predictor, Branch *branch, uint16_t outcome, bool indirect,
                      Pool *pool)
{
    /* The front end runs straight past a branch that it has never seen. */
    if (branch->streak == 0) {
        branch->usual = (Guess){.outcome = outcome, .confidence = 1};
        branch->last = outcome;
        branch->streak = SETTLED_STREAK;
        return indirect || outcome != 0;
    }
    branch->streak = (uint8_t)(1 + (branch->streak & -(branch->last == outcome)));
    branch->last = outcome;
    GuessTables *tables = indirect ? &predictor->targets : &predictor->directions;
    uint32_t full_bits = indirect ? TARGET_TABLE_BITS : PREDICTOR_TABLE_BITS;
    if (tables->bits < full_bits &&
        (!tables->guesses || 4 * tables->insertions > 1u << tables->bits))
        grow_tables(tables, pool);
    return missed_by_path(predictor, tables, branch, outcome);
}
