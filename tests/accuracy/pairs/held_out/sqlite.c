/* SQLite in memory: indexes, prepared statements, transactions and query plans. */
#include "../pairs.h"

#include <sqlite3.h>
#include <stdio.h>

enum { ROWS = 6000, LOOKUPS = 700, INSERTS = 1000 };
static sqlite3 *database;
static uint32_t *wanted;

static sqlite3_stmt *prepare(const char *sql)
{
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(database, sql, -1, &statement, NULL) != SQLITE_OK)
        fail(sqlite3_errmsg(database));
    return statement;
}

static uint64_t add_rows(sqlite3_stmt *statement)
{
    uint64_t sum = 0;
    while (sqlite3_step(statement) == SQLITE_ROW)
        sum += sqlite3_column_int64(statement, 0);
    sqlite3_reset(statement);
    return sum;
}

static uint64_t query(const char *sql)
{
    sqlite3_stmt *statement = prepare(sql);
    uint64_t sum = add_rows(statement);
    sqlite3_finalize(statement);
    return sum;
}

static uint64_t for_each_wanted(const char *sql, size_t count)
{
    sqlite3_stmt *statement = prepare(sql);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sqlite3_bind_int64(statement, 1, wanted[i]);
        sum += add_rows(statement);
    }
    sqlite3_finalize(statement);
    return sum;
}

static void setup(void)
{
    sqlite3_open(":memory:", &database);
    wanted = random_words(ROWS, ROWS);
    query("create table item(id integer primary key, indexed_key, plain_key, label)");
    query("create index by_key on item(indexed_key)");
    query("create table log(value)");
    for_each_wanted("insert into item values(null, ?1, ?1, printf('item %x', ?1 * 7919))", ROWS);
}

static uint64_t lookups_parsed(void)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < LOOKUPS; i++) {
        char sql[80];
        snprintf(sql, sizeof sql, "select plain_key from item where id = %u", wanted[i]);
        sum += query(sql);
    }
    return sum;
}

static uint64_t insert_rows(int in_one_transaction)
{
    query("delete from log");
    if (in_one_transaction)
        query("begin");
    for_each_wanted("insert into log values(?)", INSERTS);
    if (in_one_transaction)
        query("commit");
    return query("select sum(value) from log");
}

VARIANT(lookups_prepared, for_each_wanted("select plain_key from item where id = ?", LOOKUPS))
VARIANT(inserts_apart, insert_rows(0))
VARIANT(inserts_together, insert_rows(1))
VARIANT(range_scanned,
        for_each_wanted("select id from item where plain_key between ?1 and ?1 + 900", 4))
VARIANT(range_indexed,
        for_each_wanted("select plain_key from item where indexed_key between ?1 and ?1 + 900", 4))
VARIANT(groups_sorted, query("select count(*) from item group by plain_key"))
VARIANT(groups_indexed, query("select count(*) from item group by indexed_key"))
VARIANT(match_like, query("select count(*) from item where label like '%a1%'"))
VARIANT(match_instr, query("select count(*) from item where instr(label, 'a1')"))

const struct pair sqlite_pairs[] = {
    {"sqlite-prepare", PLAIN, SAME, setup, lookups_parsed, lookups_prepared,
     "parsing each lookup vs one prepared statement"},
    {"sqlite-transaction", PLAIN, SAME, setup, inserts_apart, inserts_together,
     "a transaction for each insert vs one for all"},
    {"sqlite-index", PLAIN, DIFFERENT, setup, range_scanned, range_indexed,
     "a range by a full scan vs through an index"},
    {"sqlite-group", PLAIN, SAME, setup, groups_sorted, groups_indexed,
     "GROUP BY with a sort vs along an index"},
    {"sqlite-like", PLAIN, SAME, setup, match_like, match_instr, "LIKE vs instr()"},
    {0},
};
