/* One source under two optimisation levels, or under gcc and clang. */
#include "programs.h"

static const char *text;

static void setup(void)
{
    text = random_text(PROGRAM_TEXT_BYTES);
}

VARIANT(distance_O0, gcc_O0.edit_distance(text))
VARIANT(distance_O2, gcc_O2.edit_distance(text))
VARIANT(distance_clang, clang_O2.edit_distance(text))
VARIANT(tokenise_O0, gcc_O0.tokenise(text))
VARIANT(tokenise_O2, gcc_O2.tokenise(text))
VARIANT(blur_O2, gcc_O2.blur(text))
VARIANT(blur_O3, gcc_O3.blur(text))
VARIANT(flood_Os, gcc_Os.flood(text))
VARIANT(flood_O3, gcc_O3.flood(text))
VARIANT(orbit_O1, gcc_O1.orbit(text))
VARIANT(orbit_O2, gcc_O2.orbit(text))
VARIANT(orbit_O3, gcc_O3.orbit(text))
VARIANT(orbit_clang, clang_O2.orbit(text))

const struct pair compiler_pairs[] = {
    {"distance-O0-O2", PLAIN, SAME, setup, distance_O0, distance_O2, "edit distance, -O0 vs -O2"},
    {"distance-clang", PLAIN, SAME, setup, distance_O2, distance_clang,
     "edit distance, gcc vs clang"},
    {"tokenise-O0-O2", PLAIN, SAME, setup, tokenise_O0, tokenise_O2, "a tokeniser, -O0 vs -O2"},
    {"blur-O2-O3", PLAIN, SAME, setup, blur_O2, blur_O3, "an image filter, -O2 vs -O3"},
    {"flood-Os-O3", PLAIN, SAME, setup, flood_Os, flood_O3, "breadth-first search, -Os vs -O3"},
    {"orbit-O1-O3", PLAIN, SAME, setup, orbit_O1, orbit_O3, "gravity, -O1 vs -O3"},
    {"orbit-clang", PLAIN, SAME, setup, orbit_O2, orbit_clang, "gravity, gcc vs clang"},
    {0},
};
