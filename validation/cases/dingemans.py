"""Regular waves over a submerged bar, which hands their energy to higher harmonics.

M. W. Dingemans, "Comparison of computations with Boussinesq-like models and laboratory measurements", Delft Hydraulics
report H-1684.12 (1994).
"""

import math
from typing import Any

import numpy as np

from validation.flume import Flume, slab
from validation.harness import Figure, Harness, largest
from validation.plots import MARKS, panels

PERIOD = 2.857
DURATION = 18 * PERIOD
BAR_HEIGHT = 0.6
GAUGES = [3.04, 9.44, 20.04, 26.04, 30.44, 37.04]
HARMONICS = np.array(  # mm, at each gauge
    [[21.2, 19.2, 25.0, 18.5, 12.1, 12.3], [0.9, 0.8, 3.9, 12.9, 19.0, 14.9], [0.2, 0.2, 0.8, 11.6, 8.5, 10.4]]
)


def slope(start: float, end: float, heights: tuple[float, float]) -> dict[str, Any]:
    rise = heights[1] - heights[0]
    return {
        **slab(0, math.hypot(end - start, rise), -1, 0),
        "rotate": [0, 0, math.degrees(math.atan2(rise, end - start))],
        "translate": [start, heights[0], 0],
    }


def measure(harness: Harness) -> list[Figure]:
    if harness.quick:
        return []
    bar = [
        slope(11.01, 23.04, (0, BAR_HEIGHT)),
        slab(23.04, 27.04, -1, BAR_HEIGHT),
        slope(27.04, 33.07, (BAR_HEIGHT, 0)),
    ]
    flume = Flume({"kind": "regular", "height": 0.04, "period": PERIOD, "depth": 0.8}, 45, 7.5, GAUGES, bar)
    spacings = {"dingemans": 0.02}
    if harness.includes_gpu_runs("Dingemans' bar at a spacing of 0.005 m"):
        spacings["fine_dingemans"] = 0.005
    figures = []
    with panels(harness.folder / "dingemans.png", "Waves over a bar", columns=3) as axes:
        for number, panel in enumerate(axes):
            panel.plot(GAUGES, HARMONICS[number], label="measured", **MARKS)
            panel.set(title=f"harmonic {number + 1}", xlabel="x, m", ylabel="amplitude, mm")
        for name, spacing in spacings.items():
            record = flume.simulate(harness, name, spacing, DURATION)
            found = 1000 * np.abs(record.harmonics(PERIOD, DURATION - 4 * PERIOD, DURATION))
            for number, panel in enumerate(axes):
                panel.plot(GAUGES, found[number], label=f"spacing {spacing:g} m")
                error = largest(found[number] - HARMONICS[number])
                figures.append(Figure(f"{name}_harmonic_{number + 1}_error_mm", error, 2.5))
    return figures
