"""Flow between two plates, driven by a body force, against the parabola."""

import numpy as np

from validation.harness import SCENES, WATER_DENSITY, Array, Figure, Harness, largest
from validation.plots import MEASURED, panels


def measure(harness: Harness) -> list[Figure]:
    run = harness.simulate("poiseuille", SCENES / "poiseuille.json")
    length, gap, width = run.scene["fluids"][0]["box"]["max"]
    drive = WATER_DENSITY * run.scene["gravity"][0]
    peak = drive * gap**2 / (8 * run.scene["materials"]["syrup"]["viscosity"])

    def parabola(y: Array) -> Array:
        return 4 * y * (1 - y)

    heights = run.frames[-1]["y"] / gap
    speeds = run.frames[-1]["vx"] / peak
    with panels(harness.folder / "poiseuille.png", "Poiseuille flow") as (panel,):
        across = np.linspace(0, 1, 100, dtype=np.float64)
        panel.plot(across, parabola(across), label="exact", **MEASURED)
        panel.plot(heights, speeds, ".", label="particles")
        panel.set(xlabel="y / gap", ylabel="speed / exact peak")
    return [
        Figure("poiseuille_profile_error", largest(speeds - parabola(heights)), 0.03),
        Figure("poiseuille_drag_error", run.probes["drag_x"][-1] / (drive * length * gap * width) - 1, 0.02),
    ]
