"""Herschel-Bulkley liquids, against the exact profiles in a channel and the thickness at which a layer yields."""

import math

import numpy as np

from validation.harness import GRAVITY, SCENES, WATER_DENSITY, Array, Figure, Harness, largest
from validation.plots import MEASURED, panels

DEPTH = 0.05  # Of the layer, and of half of the channel.
MUDS = {
    "bingham": {"yield_stress": 20.0, "viscosity": 10.0, "flow_index": 1.0},
    "herschel_bulkley": {"yield_stress": 20.0, "viscosity": 10.0, "flow_index": 0.5},
    "power_law": {"yield_stress": 0.0, "viscosity": 10.0, "flow_index": 0.5},
    "thickening": {"yield_stress": 0.0, "viscosity": 10.0, "flow_index": 2.0},
}


def exact_speeds(mud: dict[str, float], acceleration: float, from_middle: Array) -> Array:
    drive = WATER_DENSITY * acceleration
    plug = mud["yield_stress"] / drive
    power = 1 + 1 / mud["flow_index"]
    rise = (DEPTH - plug) ** power - np.maximum(np.abs(from_middle) - plug, 0) ** power
    return np.asarray((drive / mud["viscosity"]) ** (power - 1) * rise / power)


def measure_channels(harness: Harness) -> list[Figure]:
    figures = []
    across = np.linspace(-DEPTH, DEPTH, 101, dtype=np.float64)
    with panels(harness.folder / "mud_channels.png", "Mud between two plates", rows=2, columns=2) as axes:
        for (name, mud), panel in zip(MUDS.items(), axes, strict=True):
            changes = {"materials": {"mud": mud}, "dimensions": 2 if harness.quick else 3}
            frame = harness.simulate(f"mud_{name}", SCENES / "mud_channel.json", changes).frames[-1]
            exact = exact_speeds(mud, 1, across)
            panel.plot(across, exact, label="exact", **MEASURED)
            panel.plot(frame["y"], frame["vx"], ".", label="particles")
            panel.set(title=name.replace("_", " "), xlabel="y, m", ylabel="speed, m/s")
            error = largest(frame["vx"] - exact_speeds(mud, 1, frame["y"])) / exact.max()
            figures.append(Figure(f"mud_{name}_profile_error", error, 0.04))
    return figures


def measure_layers(harness: Harness) -> list[Figure]:
    mud = MUDS["bingham"]
    yielding = mud["yield_stress"] / (WATER_DENSITY * DEPTH)

    def slope(along: float) -> dict[str, object]:
        return {"gravity": [along, -math.sqrt(GRAVITY**2 - along**2), 0], "dimensions": 2 if harness.quick else 3}

    thin = harness.simulate("mud_thin_layer", SCENES / "mud_layer.json", slope(0.9 * yielding))
    period = thin.scene["periodic"]["x"][1]
    places = np.array([frame["x"][np.argsort(frame["id"])] for frame in thin.frames])
    creep = np.abs(np.unwrap(places, period=period, axis=0) - places[0]).max()
    thick = harness.simulate("mud_thick_layer", SCENES / "mud_layer.json", slope(2 * yielding) | {"duration": 1.5})
    exact = exact_speeds(mud, 2 * yielding, np.zeros(1))[0]
    return [
        Figure("mud_thin_layer_creep_in_spacings", creep / thin.scene["spacing"], 1),
        Figure("mud_thick_layer_speed_error", thick.frames[-1]["vx"].max() / exact - 1, 0.04),
    ]
