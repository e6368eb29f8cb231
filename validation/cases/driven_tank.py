"""A tank that a motion file accelerates sideways, against atan(a / g)."""

import math

import numpy as np

from validation.harness import GRAVITY, SCENES, Figure, Harness, vectors
from validation.plots import MEASURED, panels

ACCELERATION = 3.0
RAMP = 1.0  # s; longer than the slosh, which a sudden start would set off.
LENGTH = 0.32
COLUMNS = 8


def measure(harness: Harness) -> list[Figure]:
    times = np.linspace(0, 4, 801)
    acceleration = ACCELERATION * np.sin(np.pi / 2 * np.minimum(times / RAMP, 1)) ** 2
    offsets = np.cumsum(np.cumsum(acceleration)) * times[1] ** 2
    motion = harness.folder / "driven_tank.csv"
    np.savetxt(motion, np.column_stack([times, offsets]), delimiter=",", header="time,x", comments="")
    box = {"min": [0, 0, 0], "max": [LENGTH, 0.4, 0.08]}
    tank = {"name": "tank", "box": box, "container": True, "open": ["+y"], "motion": {"file": str(motion)}}
    changes = {"solids": [tank], "spacing": 0.02 if harness.quick else 0.01}
    run = harness.simulate("driven_tank", SCENES / "driven_tank.json", changes)

    tilts = []
    for time, frame in zip(run.frame_times, run.frames, strict=True):
        x, y, _ = (vectors(frame) - [np.interp(time, times, offsets), 0, 0]).T
        column = (x / LENGTH * COLUMNS).astype(int)
        # A column's particles lie at half its depth on average.
        places, depths = np.transpose([(x[column == k].mean(), 2 * y[column == k].mean()) for k in range(COLUMNS)])
        tilts.append(-math.degrees(math.atan(np.polyfit(places, depths, 1)[0])))
    exact = math.degrees(math.atan(ACCELERATION / GRAVITY))
    with panels(harness.folder / "driven_tank.png", "A tank under steady acceleration") as (panel,):
        panel.plot(times, np.degrees(np.arctan(acceleration / GRAVITY)), label="atan(a / g)", **MEASURED)
        panel.plot(run.frame_times, tilts, label="surface")
        panel.set(xlabel="time, s", ylabel="tilt, degrees")
    late = np.array(tilts)[run.frame_times >= 2 * RAMP]
    return [Figure("driven_tank_tilt_error_degrees", late.mean() - exact, 1)]
