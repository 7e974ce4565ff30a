/* The Lua interpreter, on scripts written in two ways. */
#include "../pairs.h"

#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>

static lua_State *lua;

static const char script[] =
    "numbers = {} for i = 1, 4000 do numbers[i] = i * i * 7919 % 10007 end\n"
    "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end\n"
    "function recurse() return fib(21) end\n"
    "function collatz() local steps = 0 for i = 1, 700 do local n = i while n > 1 do\n"
    "  n = n & 1 == 0 and n >> 1 or 3 * n + 1 steps = steps + 1 end end return steps end\n"
    "function sort_plain() local t = table.move(numbers, 1, 4000, 1, {})\n"
    "  table.sort(t) return t[99] end\n"
    "function sort_by() local t = table.move(numbers, 1, 4000, 1, {})\n"
    "  table.sort(t, function(a, b) return a < b end) return t[99] end\n"
    "function words() local seen, n = {}, 0 for w in text:gmatch('%a+') do\n"
    "  seen[w] = (seen[w] or 0) + 1 n = n + 1 end return n end\n"
    "function bytes() local n = 0 for i = 1, #text do\n"
    "  if text:byte(i) == 32 then n = n + 1 end end return n end\n";

static void setup(void)
{
    lua = luaL_newstate();
    luaL_openlibs(lua);
    lua_pushstring(lua, random_text(40000));
    lua_setglobal(lua, "text");
    if (luaL_dostring(lua, script))
        fail(lua_tostring(lua, -1));
}

static uint64_t call(const char *function)
{
    lua_getglobal(lua, function);
    lua_call(lua, 0, 1);
    uint64_t result = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return result;
}

VARIANT(recurse, call("recurse"))
VARIANT(collatz, call("collatz"))
VARIANT(sort_plain, call("sort_plain"))
VARIANT(sort_by, call("sort_by"))
VARIANT(words, call("words"))
VARIANT(bytes, call("bytes"))

const struct pair lua_pairs[] = {
    {"lua-calls", PLAIN, DIFFERENT, setup, recurse, collatz, "recursion vs a loop of arithmetic"},
    {"lua-sort", PLAIN, SAME, setup, sort_plain, sort_by, "sorting without vs with a callback"},
    {"lua-words", PLAIN, DIFFERENT, setup, words, bytes, "words by a pattern vs byte by byte"},
    {0},
};
