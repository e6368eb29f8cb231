"""Runs the cases, and prints each figure beside its limit."""

import argparse
import json
import math
import sys
from pathlib import Path

from validation.cases import CASES
from validation.harness import ROOT, CaseError, Figure, Harness

USUAL_DATA = ROOT.parent / "shared/validation"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run validate", description=__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write each figure's name and value here")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the measured series (default ../shared/validation)")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES), metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--quick", action="store_true", help="run the coarse versions")
    parser.add_argument("--strict", action="store_true", help="exit with status 1 if a figure misses its limit")
    parser.add_argument("--backend", default="auto", help="as for octosph run")
    parser.add_argument("--reuse", action="store_true", help="compare finished runs again without simulating them")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "out/validation", metavar="DIR")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/octosph", metavar="FILE")
    return parser.parse_args()


def describe(figure: Figure) -> str:
    verdict = "" if math.isinf(figure.limit) else f"{'within' if figure.holds else 'MISSES'} {figure.limit:.3g}"
    return f"{figure.name:44} {figure.value:10.3g}  {verdict}"


def main() -> None:
    arguments = parse_arguments()
    data = arguments.data or (USUAL_DATA if USUAL_DATA.is_dir() else None)
    if data is None:
        print("No measured series (see --data), so only landmark figures are compared.", file=sys.stderr)
    folder = arguments.output.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    harness = Harness(arguments.program.resolve(), folder, data, arguments.backend, arguments.quick, arguments.reuse)
    figures: list[Figure] = []
    for name in arguments.only:
        measured = CASES[name](harness)
        print(*map(describe, measured), sep="\n", flush=True)
        figures += measured
        if arguments.json:
            values = {figure.name: figure.value for figure in figures}
            arguments.json.write_text(json.dumps(values, indent=2) + "\n", encoding="utf-8")
    missed = sum(not figure.holds for figure in figures)
    print(f"{missed} of {len(figures)} figures miss their limits. Scenes, runs and plots are in {folder}")
    sys.exit(1 if missed and arguments.strict else 0)


if __name__ == "__main__":
    try:
        main()
    except (CaseError, OSError) as error:
        sys.exit(f"error: {error}")
