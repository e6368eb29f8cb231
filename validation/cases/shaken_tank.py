"""A tank that a record of acceleration shakes, against the same tank driven along the equivalent motion."""

import numpy as np

from validation.harness import SCENES, Array, Figure, Harness, read_scene, root_mean_square
from validation.plots import MEASURED, SIMULATED, panels

STANDARD_GRAVITY = 9.80665
TANK = read_scene(SCENES / "shaken_tank.json")["solids"][0]


def offsets_at(times: Array) -> Array:
    """Along x, a sway near the slosh and a quicker one. Along y, a bounce. All start smoothly."""
    along = 0.008 * np.sin(2 * np.pi * times / 0.9) + 0.002 * np.sin(2 * np.pi * times / 0.27)
    up = 0.004 * np.sin(2 * np.pi * times / 0.35)
    return np.asarray(np.array([along, up]) * (1 - np.exp(-((times / 0.4) ** 4))))


def measure(harness: Harness) -> list[Figure]:
    times = np.linspace(0, 2.1, 1051, dtype=np.float64)
    tick = 1e-4
    accelerations = (offsets_at(times + tick) - 2 * offsets_at(times) + offsets_at(times - tick)) / tick**2
    motion, record = harness.folder / "shaken_motion.csv", harness.folder / "shaken_record.csv"
    np.savetxt(motion, np.column_stack([times, *offsets_at(times)]), delimiter=",", header="time,x,y")
    in_g = accelerations / STANDARD_GRAVITY
    np.savetxt(record, np.column_stack([times, *in_g]), delimiter=",", header="time,ax (g),ay (g)")

    scene, spacing = SCENES / "shaken_tank.json", {"spacing": 0.02 if harness.quick else 0.01}
    driven = harness.simulate(
        "shaken_by_motion", scene, spacing | {"solids": [TANK | {"motion": {"file": str(motion)}}]}
    )
    shaken = harness.simulate("shaken_by_record", scene, spacing | {"acceleration": {"file": str(record)}})
    # A driven solid has its mean speed over each step, so its changes of speed come half a step late.
    lag = driven.scene["duration"] / driven.summary["steps"] / 2
    read_at = shaken.probes["time"][:-2]
    figures = []
    with panels(harness.folder / "shaken_tank.png", "The force on a shaken tank", rows=2) as axes:
        for axis, panel in zip("xy", axes, strict=True):
            exact = np.interp(read_at + lag, driven.probes["time"], driven.probes[f"force_{axis}"])
            found = shaken.probes[f"force_{axis}"][:-2]
            panel.plot(read_at, exact, label="motion", **MEASURED)
            panel.plot(read_at, found, label="acceleration", **SIMULATED)
            panel.set(xlabel="time, s", ylabel=f"force along {axis}, N")
            swing = np.abs(exact - exact[0]).max()
            figures += [
                Figure(f"shaken_tank_rms_error_{axis}", root_mean_square(found - exact) / swing, 0.02),
                Figure(f"shaken_tank_peak_error_{axis}", np.abs(found - exact[0]).max() / swing - 1, 0.02),
            ]
    return figures
