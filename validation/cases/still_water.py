"""A tank at rest, against hydrostatics."""

import numpy as np

from validation.harness import GRAVITY, SCENES, WATER_DENSITY, Figure, Harness, Run, largest
from validation.plots import MEASURED, panels

SPACING = 0.02
WIDTH = 0.24
SENSOR_DEPTHS = np.array([0.25, 0.5, 0.75, 1])  # As shares of the whole depth.
GAUGE_PLACES = np.linspace(0, WIDTH, 9)[1::2]


def simulate(harness: Harness, particles: int) -> Run:
    depth = particles * SPACING
    probes: list[dict[str, object]] = [{"name": "load", "force": "tank"}]
    probes += [{"name": f"p{s}", "pressure": [WIDTH / 2, (1 - s) * depth, WIDTH / 2]} for s in SENSOR_DEPTHS]
    probes += [{"name": f"level{x}_{z}", "elevation": [x, 0, z]} for x in GAUGE_PLACES for z in GAUGE_PLACES]
    changes = {"fluids": [{"box": {"min": [0, 0, 0], "max": [WIDTH, depth, WIDTH]}}], "probes": probes}
    return harness.simulate(f"still_water_{particles}", SCENES / "still_water.json", changes)


def measure(harness: Harness) -> list[Figure]:
    figures = []
    with panels(harness.folder / "still_water.png", "Still water", columns=2) as (profile, history):
        profile.plot([0, 1], [0, 1], label="ρgh", **MEASURED)
        for particles in (10, 50) if harness.quick else (10, 50, 150):
            probes = simulate(harness, particles).probes
            depth = particles * SPACING
            floor_pressure = WATER_DENSITY * GRAVITY * depth
            late = probes["time"] >= probes["time"][-1] / 2
            pressures = np.array([probes[f"p{share}"][late].mean() for share in SENSOR_DEPTHS]) / floor_pressure
            level = np.mean([column[late] for name, column in probes.items() if name.startswith("level")])
            load = -probes["load_y"][late] / (floor_pressure * WIDTH**2)
            figures += [
                Figure(f"still_water_{particles}_pressure_error", largest(pressures / SENSOR_DEPTHS - 1), 0.03),
                Figure(f"still_water_{particles}_force_error", largest(load - 1), 0.02),
                Figure(f"still_water_{particles}_level_error", float(level / depth - 1), 0.01),
            ]
            profile.plot(SENSOR_DEPTHS, pressures, "o", fillstyle="none", label=f"{particles} particles deep")
            history.plot(probes["time"], probes["p1.0"] / floor_pressure, linewidth=1)
        profile.set(xlabel="depth / whole depth", ylabel="pressure / that on the floor")
        history.set(xlabel="time, s", ylabel="floor pressure / ρgh", ylim=(0.9, 1.1))
    return figures
