"""Flow between two plates, driven by a body force, against the parabola."""

import math

import numpy as np
from matplotlib.axes import Axes

from validation.harness import SCENES, WATER_DENSITY, Array, Figure, Harness, Run, largest
from validation.plots import MEASURED, panels

GRAVITY_STEP = 0.2  # The longest step over the root of spacing over gravity.


def parabola(y: Array) -> Array:
    return 4 * y * (1 - y)


def compare(name: str, run: Run, panel: Axes) -> list[Figure]:
    length, gap, width = run.scene["fluids"][0]["box"]["max"]
    viscosity = run.scene["materials"]["syrup"]["viscosity"]
    drive = WATER_DENSITY * run.scene["gravity"][0]
    heights = run.frames[-1]["y"] / gap
    speeds = run.frames[-1]["vx"] / (drive * gap**2 / (8 * viscosity))
    across = np.linspace(0, 1, 100, dtype=np.float64)
    panel.plot(across, parabola(across), label="exact", **MEASURED)
    panel.plot(heights, speeds, ".", label="particles")
    panel.set(title=f"{viscosity:g} Pa s", xlabel="y / gap", ylabel="speed / exact peak")
    return [
        Figure(f"{name}_profile_error", largest(speeds - parabola(heights)), 0.03),
        Figure(f"{name}_drag_error", run.probes["drag_x"][-1] / (drive * length * gap * width) - 1, 0.02),
    ]


def measure(harness: Harness) -> list[Figure]:
    with panels(harness.folder / "poiseuille.png", "Poiseuille flow") as (panel,):
        return compare("poiseuille", harness.simulate("poiseuille", SCENES / "poiseuille.json"), panel)


def measure_thick(harness: Harness) -> list[Figure]:
    figures = []
    with panels(harness.folder / "thick_poiseuille.png", "Poiseuille flow of thick liquids", columns=2) as axes:
        for viscosity, panel in zip((10, 1000), axes, strict=True):
            name = f"poiseuille_{viscosity}"
            changes = {"materials": {"syrup": {"viscosity": viscosity}}, "gravity": [10, 0, 0]}
            run = harness.simulate(name, SCENES / "poiseuille.json", changes)
            fewest = run.scene["duration"] / (GRAVITY_STEP * math.sqrt(run.scene["spacing"] / 10))
            figures += [
                *compare(name, run, panel),
                Figure(f"{name}_extra_steps", run.summary["steps"] / fewest - 1, 0.1),
            ]
    return figures
