"""Hinged bodies in and out of water, against the periods of pendulums."""

import math
from typing import Any

import numpy as np

from validation.harness import GRAVITY, SCENES, WATER_DENSITY, Array, Figure, Harness, Run
from validation.plots import panels

TANK = {"box": {"min": [0, 0, 0], "max": [0.8, 1, 1]}, "container": True}
FLAP_LENGTH = 0.2
FLAP_THICKNESS = 0.04
ROD_RADIUS = 0.04
DRUM_RADIUS = 0.2
ARM = 0.2
SEAT_DEGREES = 15


def hinged(harness: Harness, name: str, body: dict[str, Any], point: list[float], **changes: Any) -> Run:
    """`body` is given around its hinge, which goes to `point`."""
    changes["solids"] = [*changes.get("solids", [TANK]), {"name": "body", "translate": [*point, 0], **body}]
    changes["joints"] = [{"name": "hinge", "hinge": {"point": [*point, 0], "axis": [0, 0, 1]}, "solids": ["body"]}]
    return harness.simulate(name, SCENES / "links/flap.json", changes)


def flap(density: float, degrees: float) -> dict[str, Any]:
    """At 0 degrees it hangs down."""
    box = {"min": [-FLAP_THICKNESS / 2, -FLAP_LENGTH, 0], "max": [FLAP_THICKNESS / 2, 0, 1]}
    return {"box": box, "rotate": [0, 0, degrees], "density": density}


def period_of(times: Array, angles: Array) -> float:
    before = np.flatnonzero(angles[:-1] * angles[1:] < 0)
    crossings = times[before] + (times[1] - times[0]) * angles[before] / (angles[before] - angles[before + 1])
    whole = (len(crossings) - 1) // 2
    return float(crossings[2 * whole] - crossings[0]) / whole


def pendulum_period(inertia: float, moment: float, degrees: float) -> float:
    """At any amplitude, by the arithmetic-geometric mean."""
    a, b = 1.0, math.cos(math.radians(degrees) / 2)
    for _ in range(8):
        a, b = (a + b) / 2, math.sqrt(a * b)
    return 2 * math.pi * math.sqrt(inertia / moment) / a


def measure_dry(harness: Harness) -> Figure:
    puddle = [{"box": {"min": [0, 0, 0], "max": [0.8, 0.02, 1]}}]
    run = hinged(harness, "dry_pendulum", flap(7800, 60), [0.4, 0.6], fluids=puddle)
    truth = pendulum_period(FLAP_LENGTH**2 / 3 + FLAP_THICKNESS**2 / 12, GRAVITY * FLAP_LENGTH / 2, 60)
    return Figure(
        "dry_pendulum_period_error", period_of(run.probes["time"], run.probes["angle"] + 60) / truth - 1, 0.01
    )


def measure_wet(harness: Harness, density: float) -> Figure:
    """A rod on an arm of no mass, in the middle of a full drum. Stokes gave the mass of water that it has to move."""
    side = -1 if density > WATER_DENSITY else 1
    rod = {"from": [0, side * ARM, 0], "to": [0, side * ARM, 1], "radius": ROD_RADIUS}
    body = {"cylinder": rod, "rotate": [0, 0, 5], "density": density}
    drum = {"cylinder": {"from": [0, 0, 0], "to": [0, 0, 1], "radius": DRUM_RADIUS}}
    changes = {"spacing": 0.008, "duration": 4, "fluids": [drum], "solids": [drum | {"container": True}]}
    run = hinged(harness, f"wet_pendulum_{density}", body, [0, -side * ARM], **changes)
    added = WATER_DENSITY * (DRUM_RADIUS**2 + ROD_RADIUS**2) / (DRUM_RADIUS**2 - ROD_RADIUS**2)
    inertia = (density + added) * ARM**2 + density * ROD_RADIUS**2 / 2
    truth = pendulum_period(inertia, abs(density - WATER_DENSITY) * GRAVITY * ARM, 5)
    period = period_of(run.probes["time"], run.probes["angle"] + 5)
    return Figure(f"wet_pendulum_{density}_period_error", period / truth - 1, 0.05)


def measure(harness: Harness) -> list[Figure]:
    # The seat's edge lies 0.16 under the hinge, where the flap comes to lean on it.
    slope = math.radians(SEAT_DEGREES)
    edge = 0.4 + 0.16 * math.tan(slope) - FLAP_THICKNESS / 2 / math.cos(slope)
    seat = {"box": {"min": [edge - 0.04, 0, 0], "max": [edge, 0.14, 1]}}
    coarse = {"spacing": 0.04 / 3, "duration": 2} if harness.quick else {}
    steel = hinged(harness, "steel_flap", flap(7800, 60), [0.4, 0.3], solids=[TANK, seat], **coarse)
    light = hinged(harness, "light_flap", flap(10, 150), [0.4, 0.06], **coarse)
    opening, lean = steel.probes["angle"] + 60, light.probes["angle"] - 30
    with panels(harness.folder / "joints.png", "Flaps under water") as (panel,):
        panel.plot(steel.probes["time"], opening, label="steel, hinged at the top, with a seat")
        panel.plot(light.probes["time"], lean, label="10 kg/m³, hinged at its foot")
        panel.set(xlabel="time, s", ylabel="degrees from the vertical")
    late = light.probes["time"] > light.probes["time"][-1] - 1
    figures = [
        measure_dry(harness),
        Figure("steel_flap_last_opening_degrees", opening[-1] - SEAT_DEGREES, 1),
        Figure("light_flap_late_swing_over_first", float(np.abs(lean[late]).max()) / 30, 1),
        Figure("light_flap_retried_steps", light.summary["retried_steps"], 0),
    ]
    return figures if harness.quick else figures + [measure_wet(harness, density) for density in (2700, 100)]
