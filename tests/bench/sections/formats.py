"""Each output format on large comparisons, beside the text format."""

from bench.sections.compare import real_result, write_copies
from bench.timing import Bench, print_table
from support.build import COMMAND

FORMATS = (
    "text json markdown html junit csv go bencher github-benchmark cachegrind callgrind folded"
)
COUNTS = (1_000, 10_000)


def run(bench: Bench) -> None:
    result, files = real_result(bench), ["old.json", "new.json"]
    compare = [str(COMMAND), "compare", *files, "--region=*"]
    races = []
    for count in COUNTS:
        for growth, name in enumerate(files):
            write_copies(bench.folder / name, result, count, growth)
        races.append(bench.race({name: [*compare, f"--format={name}"] for name in FORMATS.split()}))
    small, large = races
    rows: list[list[str | float]] = [
        [name, seconds, seconds / large["text"].seconds, seconds / small[name].seconds]
        for name, seconds in ((name, timing.seconds) for name, timing in large.items())
    ]
    header = ["Format", f"{COUNTS[1]:,} regions, s", "Against text", f"Against {COUNTS[0]:,}"]
    print_table("Output formats (goal: ten times the regions take ten times as long)", header, rows)
