"""Times the pairs on this machine, and prints how well each metric predicts their speed ratios."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from accuracy import pairs, plot, timings
from accuracy.score import Sides, median_cycle_error, ratio, score
from support.build import BUILD

Measured = dict[str, dict[str, dict[str, int]]]  # by pair, region and metric

PREDICTORS = {
    "instructions": ("warm", "instructions"),
    "estimated_cycles": ("warm", "estimated_cycles"),
    "modelled_cycles": ("warm", "modelled_cycles"),
    "the same, cold": ("cold", "modelled_cycles"),
}
HEADING = f"  {'':18} median    p90  worst cycles  wrong direction; missed"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev accuracy", description=__doc__)
    parser.add_argument("--set", action="append", choices=pairs.SETS, help="default: all")
    parser.add_argument("--passes", type=int, default=6, help="0 uses only the stored timings")
    parser.add_argument("--pairs", action="store_true", help="show each pair too")
    parser.add_argument("--out", type=Path, default=BUILD / "accuracy", help="for plot and timings")
    return parser.parse_args()


def predictions(measured: Measured, predictor: str) -> dict[str, Sides]:
    state, metric = PREDICTORS[predictor]
    return {
        name: (regions[f"{state} a"][metric], regions[f"{state} b"][metric])
        for name, regions in measured.items()
    }


def print_scores(measured: Measured, real: dict[str, Sides]) -> None:
    print(HEADING)
    for predictor in PREDICTORS:
        predicted = predictions(measured, predictor)
        got = score(predicted, real)
        figures = got.median, got.p90, got.worst, median_cycle_error(predicted, real)
        named = f" ({' '.join(got.wrong_direction)})" if len(got.wrong_direction) in (1, 2) else ""
        print(
            f"  {predictor:18}",
            *(f"{figure:6.2f}" for figure in figures),
            f" {len(got.wrong_direction)}{named}; {len(got.missed)}",
        )


def print_pairs(measured: Measured, real: dict[str, Sides]) -> None:
    print(f"  {'b/a':18}   real  model classic  modelled/real cycles of a, b")
    model, classic = (predictions(measured, p) for p in ("modelled_cycles", "estimated_cycles"))
    for name, sides in real.items():
        figures = (
            *map(ratio, (sides, model[name], classic[name])),
            *(model[name][side] / sides[side] for side in (0, 1)),
        )
        print(f"  {name:18}", *(f"{figure:6.2f}" for figure in figures))


def report(name: str, arguments: argparse.Namespace) -> tuple[Measured, dict[str, Sides]]:
    """Prints one set's scores. Returns its measurements and the last real cycles shown."""
    members = pairs.build(arguments.out, name)
    processors = timings.stored(name)
    if arguments.passes > 0:
        processors["this machine"] = timings.take(members, arguments.passes)
        timings.write(processors["this machine"], arguments.out / f"{name}.tsv")
    with ThreadPoolExecutor(2) as pool:
        models = pool.map(pairs.Pair.model, members)
    measured = {pair.name: model for pair, model in zip(members, models, strict=True)}
    for processor, times in processors.items():
        real = {pair: times.cycles(pair) for pair in measured}
        print(f"\n{name}: {len(members)} pairs against {processor}")
        print_scores(measured, real)
        if arguments.pairs:
            print_pairs(measured, real)
    return measured, real


def main() -> None:
    arguments = parse_arguments()
    arguments.out = arguments.out.resolve()
    panels: dict[str, plot.Panel] = {predictor: {} for predictor in list(PREDICTORS)[:3]}
    for name in arguments.set or pairs.SETS:
        measured, real = report(name, arguments)
        for predictor, panel in panels.items():
            predicted = predictions(measured, predictor)
            panel[name] = [(predicted[pair], real[pair]) for pair in real]
    plot.draw(panels, arguments.out / "processor-model.png")
    print(f"\nThe plot and this machine's timings are in {arguments.out}")


main()
