"""Water between two plates that stand in a pool, against Jurin's law."""

from typing import Any

import numpy as np

from validation.cases.drops import TENSION
from validation.harness import GRAVITY, SCENES, WATER_DENSITY, Figure, Harness
from validation.plots import MEASURED, panels

SPACING = 0.00025
DURATION = 0.4

# In spacings. Along x lie the slit, a plate and the pool.
SLIT = 8
PLATE = 2
POOL = 24
WIDTH = 5


def box(low: list[float], high: list[float]) -> dict[str, Any]:
    return {"box": {"min": [SPACING * x for x in low], "max": [SPACING * x for x in high]}}


def measure(harness: Harness) -> list[Figure]:
    figures = []
    end = SLIT + PLATE + POOL
    with panels(harness.folder / "capillary_rise.png", "Rise between plates 2 mm apart") as (panel,):
        for angle in [60] if harness.quick else [30, 60, 120]:
            tank = {"name": "tank", **box([0, 0, -WIDTH], [end, 80, 2 * WIDTH]), "container": True}
            plate = {"name": "plate", **box([SLIT, 5, -WIDTH], [SLIT + PLATE, 80, 2 * WIDTH])}
            changes = {
                "spacing": SPACING,
                "duration": DURATION / 2 if harness.quick else DURATION,
                "gravity": [0, -GRAVITY, 0],
                # Thicker than water, so that it comes to rest sooner.
                "materials": {"water": {"density": WATER_DENSITY, "viscosity": 0.01, "surface_tension": TENSION}},
                "periodic": {"z": [0, WIDTH * SPACING]},
                "fluids": [box([0, 0, 0], [end, 14 if angle < 90 else 20, WIDTH])],
                "solids": [{**solid, "contact_angle": angle} for solid in (tank, plate)],
                "output": {"fps": 100, "particles": ["csv"]},
            }
            run = harness.simulate(f"capillary_rise_{angle}", SCENES / "drop.json", changes)
            x = np.array([frame["x"] for frame in run.frames]) / SPACING
            rise = SPACING / WIDTH * ((x < SLIT).sum(axis=1) / SLIT - (x > SLIT + PLATE).sum(axis=1) / POOL)
            # The pool has a meniscus too.
            suction = 2 * TENSION * np.cos(np.radians(angle)) * (1 / SLIT - 1 / POOL) / SPACING
            jurin = float(suction / (WATER_DENSITY * GRAVITY))
            figures.append(Figure(f"capillary_rise_at_{angle}_degrees_error", rise[-5:].mean() / jurin - 1, 0.15))
            panel.plot(1000 * run.frame_times, 1000 * rise, label=f"{angle}°")
            panel.axhline(1000 * jurin, **MEASURED)
        panel.set(xlabel="time, ms", ylabel="rise, mm")
    return figures
