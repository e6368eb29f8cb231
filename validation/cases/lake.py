"""A lake in a paraboloid, on a height grid in survey coordinates, against the paraboloid's volume."""

import math

import numpy as np

from validation.harness import SCENES, Figure, Harness

BED = 250
DEPTH = 4.1
HALF_AXES = (18, 12)  # Of the shore.


def measure(harness: Harness) -> list[Figure]:
    east, north = np.meshgrid(np.arange(50) - 24.5, np.arange(40) - 19.5)
    heights = BED + DEPTH * ((east / HALF_AXES[0]) ** 2 + (north / HALF_AXES[1]) ** 2)
    header = "ncols 50\nnrows 40\nxllcorner 600000\nyllcorner 5100000\ncellsize 1"
    np.savetxt(harness.folder / "lake.asc", heights, fmt="%.3f", header=header, comments="")
    volume = math.pi * math.prod(HALF_AXES) * DEPTH / 2
    figures = []
    for particles in (5,) if harness.quick else (5, 10):
        spacing = DEPTH / (particles + 0.3)  # The level must not fit the lattice by luck.
        run = harness.simulate(f"lake_{particles}", SCENES / "terrain/lake.json", {"spacing": spacing})
        last = run.frames[-1]
        held = np.sum(last["z"] > BED - spacing) * spacing**3
        figures += [
            Figure(f"lake_{particles}_volume_error", float(held / volume - 1), 0.02),
            Figure(f"lake_{particles}_level_error", (run.mean("level", 3) - BED) / DEPTH - 1, 0.02),
        ]
    return figures
