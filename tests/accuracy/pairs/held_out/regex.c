/* PCRE2: its three engines, and two ways to write a pattern. */
#include "../pairs.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { TEXT_BYTES = 60000, WORKSPACE = 200 };
static PCRE2_SPTR text;
static pcre2_code *suffix, *suffix_compiled, *alternatives, *classes;
static pcre2_match_data *match;

static pcre2_code *compile(const char *pattern)
{
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &error, &offset, NULL);
    if (!code)
        fail(pattern);
    return code;
}

static void setup(void)
{
    text = (PCRE2_SPTR)random_text(TEXT_BYTES);
    suffix = compile("\\b[a-z]+(?:ed|es|er)\\b");
    suffix_compiled = pcre2_code_copy(suffix);
    if (pcre2_jit_compile(suffix_compiled, PCRE2_JIT_COMPLETE) != 0)
        fail("PCRE2 has no JIT");
    alternatives = compile("(?:a|e|i|o|u)(?:n|r|s)(?:t|d)");
    classes = compile("[aeiou][nrs][td]");
    match = pcre2_match_data_create(4, NULL);
}

static uint64_t count_matches(const pcre2_code *code, int by_automaton)
{
    int workspace[WORKSPACE];
    uint64_t count = 0;
    for (PCRE2_SIZE at = 0;; at = pcre2_get_ovector_pointer(match)[1], count++) {
        int found = by_automaton ? pcre2_dfa_match(code, text, TEXT_BYTES, at, 0, match, NULL,
                                                   workspace, WORKSPACE)
                                 : pcre2_match(code, text, TEXT_BYTES, at, 0, match, NULL);
        if (found < 0)
            return count;
    }
}

VARIANT(by_interpreter, count_matches(suffix, 0))
VARIANT(by_jit, count_matches(suffix_compiled, 0))
VARIANT(by_automaton, count_matches(suffix, 1))
VARIANT(with_alternatives, count_matches(alternatives, 0))
VARIANT(with_classes, count_matches(classes, 0))

const struct pair regex_pairs[] = {
    {"pcre-jit", PLAIN, SAME, setup, by_interpreter, by_jit, "PCRE2's interpreter vs its JIT"},
    {"pcre-dfa", PLAIN, SAME, setup, by_interpreter, by_automaton,
     "PCRE2's backtracking vs its automaton"},
    {"pcre-class", PLAIN, SAME, setup, with_alternatives, with_classes,
     "alternatives of letters vs character classes"},
    {0},
};
