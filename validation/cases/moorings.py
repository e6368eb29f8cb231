"""Floating boxes: on chains against the catenary, and in waves against Ren's measurements."""

import math

import numpy as np

from validation.harness import GRAVITY, SCENES, WATER_DENSITY, Array, Figure, Harness, Range, largest
from validation.plots import MARKS, MEASURED, SIMULATED, panels

CHAIN_LENGTH = 0.4
CHAIN_MASS = 5.0
CHAIN_DIAMETER = 0.0285

# B. Ren, M. He, P. Dong and H. Wen, Applied Ocean Research 50 (2015): meters, degrees and meters a second.
REN_HEAVE = 0.0476
REN_PITCH = 11.3
REN_DRIFT = 0.102
REN_SECONDS = 7


def catenary_tension(across: float, up: float) -> float:
    """At the top of a chain that does not stretch, and lies partly on the bed."""
    weight = GRAVITY * (CHAIN_MASS - WATER_DENSITY * math.pi / 4 * CHAIN_DIAMETER**2)
    scales = np.geomspace(1e-4, (CHAIN_LENGTH**2 - up**2) / (2 * up), 2000)
    hanging = np.sqrt(up * (up + 2 * scales))
    reaches = CHAIN_LENGTH - hanging + scales * np.arcsinh(hanging / scales)
    return weight * (up + float(np.interp(across, reaches, scales)))


def measure_chains(harness: Harness) -> list[Figure]:
    """A box starts nearer to one of its two anchors, so the other chain draws it across."""
    chain = {"solid": "box", "length": CHAIN_LENGTH, "mass_per_meter": CHAIN_MASS, "diameter": CHAIN_DIAMETER}
    changes = {
        "spacing": 0.02 if harness.quick else 0.01,
        "fluids": [{"box": {"min": [0, 0, 0], "max": [0.8, 0.24, 1]}}],
        "solids": [
            {"box": {"min": [0, 0, 0], "max": [0.8, 1, 1]}, "container": True},
            {"name": "box", "box": {"min": [0.32, 0.18, 0], "max": [0.52, 0.28, 1]}, "density": 480, "lock": ["rz"]},
        ],
        "moorings": [
            chain | {"name": "left", "fairlead": [0.32, 0.18, 0], "anchor": [-0.01, 0, 0], "stiffness": 1e9},
            chain | {"fairlead": [0.52, 0.18, 0], "anchor": [0.81, 0, 0], "stiffness": 1e9},
        ],
        "probes": [{"name": "tension", "tension": "left"}, {"name": "box", "position": "box"}],
        "output": {"probe_rate": 50},
    }
    probes = harness.simulate("chains", SCENES / "links/flap.json", changes).probes
    truth = np.array(
        [catenary_tension(x - 0.09, y - 0.05) for x, y in zip(probes["box_x"], probes["box_y"], strict=True)]
    )
    with panels(harness.folder / "moorings.png", "A floating box between two chains") as (panel,):
        panel.plot(probes["time"], probes["tension"], label="simulated", **SIMULATED)
        panel.plot(probes["time"][::5], truth[::5], label="catenary", **MARKS)
        panel.set(xlabel="time, s", ylabel="tension, N")
    return [Figure("chain_tension_error", largest(probes["tension"] / truth - 1), 0.02)]


def measure(harness: Harness) -> list[Figure]:
    figures = measure_chains(harness)
    if harness.includes_gpu_runs("the moored box in waves"):
        run = harness.simulate("moored_box", SCENES / "links/moored_box.json")
        # There are no measurements. A box this small rides the waves, and its chains keep it near their middle.
        figures.append(Figure("moored_box_heave_over_wave", np.ptp(run.readings("box_y", 8)) / 0.12, Range(0.7, 1.4)))
        figures.append(Figure("moored_box_mean_surge", run.mean("box_x", 8), 0.2))
    return figures


def fitted(times: Array, values: Array, period: float) -> tuple[float, float, float]:
    """The amplitude, the slope and the misfit of a sine on a straight line."""
    phases = 2 * np.pi * times / period
    terms = np.column_stack([np.cos(phases), np.sin(phases), times, np.ones_like(times)])
    parts, misfit = np.linalg.lstsq(terms, values, rcond=None)[:2]
    return math.hypot(parts[0], parts[1]), float(parts[2]), float(misfit[0])


def measure_free_box(harness: Harness) -> list[Figure]:
    if harness.quick:
        return []
    run = harness.simulate("floating_box", SCENES / "links/free_box.json")
    start = run.scene["duration"] - REN_SECONDS
    times, surge, heave = (run.readings(column, start) for column in ("time", "box_x", "box_y"))
    pitch = np.degrees(2 * np.arctan2(run.readings("turn_z", start), run.readings("turn_w", start)))
    period = float(min(np.linspace(1.15, 1.45, 301), key=lambda period: fitted(times, heave, period)[2]))
    measured = harness.series("ren2015_floating_box.csv")
    with panels(harness.folder / "floating_box.png", "Ren's free box in waves", rows=3) as axes:
        curves = {"surge_m": surge, "heave_m": heave, "pitch_rad": np.radians(pitch)}
        for panel, (column, values) in zip(axes, curves.items(), strict=True):
            panel.plot(times - start, values - values.mean(), label="simulated", **SIMULATED)
            if measured is not None:
                panel.plot(
                    measured["t_s"] - measured["t_s"][0],
                    measured[column] - measured[column].mean(),
                    label="measured",
                    **MEASURED,
                )
            panel.set(ylabel=column.replace("_", ", "))
        axes[-1].set(xlabel="time from an arbitrary start, s")
    return [
        Figure("floating_box_heave_error", fitted(times, heave, period)[0] / REN_HEAVE - 1, 0.1),
        Figure("floating_box_pitch_error", fitted(times, pitch, period)[0] / REN_PITCH - 1, 0.2),
        Figure("floating_box_drift_error", fitted(times, surge, period)[1] / REN_DRIFT - 1, 0.2),
    ]
