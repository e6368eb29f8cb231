"""A dam break in two dimensions, against the same in a periodic slice."""

import numpy as np

from validation.harness import SCENES, Array, Figure, Harness, largest
from validation.plots import MARKS, panels

WIDTH = 0.3
SLICE_IN_PARTICLES = 6


def collapse(harness: Harness, dimensions: int) -> dict[str, Array]:
    spacing = WIDTH / (15 if harness.quick else 40)
    depth = SLICE_IN_PARTICLES * spacing
    changes = {
        "dimensions": dimensions,
        "spacing": spacing,
        "duration": 0.5,
        "periodic": {"z": [0, depth]},
        "fluids": [{"box": {"min": [0, 0, 0], "max": [WIDTH, 2 * WIDTH, depth]}}],
        "solids": [{"box": {"min": [0, 0, 0], "max": [8 * WIDTH, 3 * WIDTH, depth]}, "container": True}],
        "output": {"fps": 20, "particles": ["csv"]},
    }
    run = harness.simulate(f"planar_{dimensions}", SCENES / "column_collapse.json", changes)
    return {
        "time": run.frame_times,
        # The foremost particles are spray, so the front is where a hundredth of the liquid lies ahead.
        "front": np.array([np.quantile(frame["x"], 0.99) for frame in run.frames]),
        "height": np.array([2 * frame["y"].mean() for frame in run.frames]),
    }


def measure(harness: Harness) -> list[Figure]:
    plane, solid = collapse(harness, 2), collapse(harness, 3)
    with panels(harness.folder / "planar.png", "A dam break in two dimensions and in three") as (panel,):
        for name in ("front", "height"):
            panel.plot(solid["time"], solid[name], **MARKS)
            panel.plot(plane["time"], plane[name], label=f"{name}, in two")
        panel.set(xlabel="time, s", ylabel="m")
    return [
        Figure(f"planar_{name}_error", largest(plane[name] / solid[name] - 1), 0.02) for name in ("front", "height")
    ]
