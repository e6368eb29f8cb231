"""Runs the cases, and prints each figure beside its limit."""

import argparse
import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from validation.cases import CASES
from validation.harness import MARGIN, ROOT, CaseError, Figure, Harness, Range

USUAL_DATA = ROOT.parent / "shared/validation"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run validate", description=__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write each figure's name and value here")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the measured series (default ../shared/validation)")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES), metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--quick", action="store_true", help="run the coarse versions")
    parser.add_argument("--strict", action="store_true", help="exit with status 1 if a figure fails")
    parser.add_argument("--backend", default="auto", help="as for octosph run")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="run N cases at once, sharing the cores")
    parser.add_argument("--ranks", type=int, default=1, metavar="N", help="share each run among N ranks, with mpirun")
    parser.add_argument("--reuse", action="store_true", help="compare finished runs again without simulating them")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "out/validation", metavar="DIR")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/octosph", metavar="FILE")
    arguments = parser.parse_args()
    if min(arguments.jobs, arguments.ranks) < 1:
        parser.error("--jobs and --ranks must be at least 1")
    return arguments


def verdict(figure: Figure) -> str:
    if isinstance(figure.limit, Range):
        return f"{'within' if figure.meets_limit else 'MISSES'} {figure.limit}"
    if figure.meets_limit:
        return f"{'at least' if figure.at_least else 'within'} {figure.limit:.3g}"
    target = "has no target" if figure.limit is None else f"MISSES {figure.limit:.3g}"
    if figure.last_known is None:
        return target
    return f"{target}; {'held to' if figure.holds else 'WORSE than'} its last known {figure.last_known:.3g}"


def conclusion(figures: list[Figure]) -> str:
    met = sum(figure.meets_limit for figure in figures)
    failed = sum(not figure.holds for figure in figures)
    return (
        f"Of {len(figures)} figures, {met} meet their limits, {len(figures) - met - failed} are only held to"
        f" their last known values with a margin of {MARGIN:.0%}, and {failed} fail."
    )


def measure(harness: Harness, case: str) -> list[Figure]:
    return CASES[case](harness)


def main() -> None:
    arguments = parse_arguments()
    data = arguments.data or (USUAL_DATA if USUAL_DATA.is_dir() else None)
    if data is None:
        print("No measured series (see --data), so only landmark figures are compared.", file=sys.stderr)
    folder = arguments.output.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    threads = max((os.cpu_count() or 1) // arguments.jobs, 1) if arguments.jobs > 1 else None
    program = arguments.program.resolve()
    harness = Harness(
        program, folder, data, arguments.backend, arguments.quick, arguments.reuse, threads, arguments.ranks
    )
    figures: list[Figure] = []
    with ProcessPoolExecutor(arguments.jobs) as pool:
        in_turn = pool.map if arguments.jobs > 1 else map
        for measured in in_turn(partial(measure, harness), dict.fromkeys(arguments.only)):
            for figure in measured:
                print(f"{figure.name:44} {figure.value:10.4g}  {verdict(figure)}", flush=True)
            figures += measured
            if arguments.json:
                values = {figure.name: figure.value for figure in figures}
                arguments.json.write_text(json.dumps(values, indent=2) + "\n", encoding="utf-8")
    print(f"{conclusion(figures)}\nScenes, runs and plots are in {folder}")
    sys.exit(1 if arguments.strict and not all(figure.holds for figure in figures) else 0)


if __name__ == "__main__":
    try:
        main()
    except (CaseError, OSError) as error:
        sys.exit(f"error: {error}")
