#!/usr/bin/env python3
"""Measures a dam break that ranks of one thread share, on Linux. It needs mpirun, and only Python's standard library.

scaling   the time of a step with so many particles on each rank, against one rank, and against separate runs
balance   the imbalance, the traffic and the peak memory through the whole dam break
"""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SCENE = ROOT / "examples/speed_dam_break.json"
SCENE_SPACING = 0.0043
SCENE_PARTICLES = 1_015_560
TIMED_STEPS = 30
STEP_BY_ROOT_OF_SPACING = 0.2 / 9.81**0.5

# Runs a command, and leaves its peak resident memory in a file of the folder that is named first.
WITH_PEAK = (
    "import os, resource, subprocess, sys; subprocess.run(sys.argv[2:], check=True); "
    "open(f'{sys.argv[1]}/{os.getpid()}.kib', 'w').write(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))"
)


def run(arguments: argparse.Namespace, ranks: int, particles: int, *, is_whole: bool = False) -> dict[str, Any]:
    """Returns its summary, with the time for a particle's step on a rank, and the largest rank's resident memory."""
    spacing = SCENE_SPACING * (SCENE_PARTICLES / particles) ** (1 / 3)
    changes = [f"spacing={spacing}", 'output.particles=["vtu"]', "output.images=false", "output.fps=3"]
    changes += [] if is_whole else [f"duration={TIMED_STEPS * STEP_BY_ROOT_OF_SPACING * spacing**0.5}"]
    with tempfile.TemporaryDirectory() as folder:
        command = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
        command += [sys.executable, "-c", WITH_PEAK, folder, arguments.program, "run", str(SCENE), "--threads", "1"]
        command += ["--backend", arguments.backend, "-o", f"{folder}/out", *(f"--set={change}" for change in changes)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8")
        if result.returncode != 0:
            sys.exit(result.stderr)
        summary = dict(json.loads(Path(folder, "out/summary.json").read_text(encoding="utf-8")))
        resident = 1024 * max(int(file.read_text(encoding="utf-8")) for file in Path(folder).glob("*.kib"))
    seconds = summary["solver_s"] / summary["steps"] / summary["particles_start"] * ranks
    return summary | {"seconds": seconds, "resident_bytes": resident}


def scaling(arguments: argparse.Namespace) -> dict[str, float]:
    alone = run(arguments, 1, arguments.each)
    with ThreadPoolExecutor(arguments.ranks) as pool:
        separate = list(pool.map(lambda _: run(arguments, 1, arguments.each), range(arguments.ranks)))
    shared = run(arguments, arguments.ranks, arguments.ranks * arguments.each)
    return {
        "weak_scaling_efficiency": alone["seconds"] / shared["seconds"],
        "separate_runs_efficiency": alone["seconds"] * len(separate) / sum(one["seconds"] for one in separate),
        "ns_per_particle_alone": 1e9 * alone["seconds"],
        "iterations_alone": alone["mean_iterations"],
        "iterations_shared": shared["mean_iterations"],
    }


def balance(arguments: argparse.Namespace) -> dict[str, float]:
    """A rank's share of the memory is what one process takes for as many particles."""
    with ThreadPoolExecutor() as pool:
        one = pool.submit(run, arguments, 1, arguments.each, is_whole=True)
        shared = run(arguments, arguments.ranks, arguments.ranks * arguments.each, is_whole=True)
    alone = one.result()
    share = shared["particles_start"] / arguments.ranks / alone["particles_start"]
    return dict(shared["sharing"]) | {
        "particles_each": shared["particles_start"] / arguments.ranks,
        "device_memory_over_share": shared["peak_memory_bytes"] / (share * alone["peak_memory_bytes"]),
        "resident_memory_over_share": shared["resident_bytes"] / (share * alone["resident_bytes"]),
        "step_ms_alone": 1e3 * alone["solver_s"] / alone["steps"],
        "step_ms_shared": 1e3 * shared["solver_s"] / shared["steps"],
        "iterations": shared["mean_iterations"],
    }


def main() -> None:
    measures = {"scaling": scaling, "balance": balance}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--ranks", type=int, default=16)
    parser.add_argument("--each", type=int, default=250_000, help="particles on each rank")
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--program", default=str(ROOT / "build/bin/octosph"))
    arguments = parser.parse_args()
    for name, value in measures[arguments.measure](arguments).items():
        print(f"{name:<28} {value:.4g}")


if __name__ == "__main__":
    main()
