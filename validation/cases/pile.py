"""The force of regular waves on a vertical cylinder, against linear diffraction theory (MacCamy and Fuchs, 1954).

The theory has no side walls. These are six diameters apart, which adds about 2 % to the cylinder's inertia force.
"""

import math

import numpy as np

from validation.flume import wavenumber
from validation.harness import GRAVITY, SCENES, WATER_DENSITY, Array, Figure, Harness, Run
from validation.plots import MEASURED, SIMULATED, panels
from validation.surface_loads import error_of_sums

RADIUS = 0.1
DEPTH = 0.5
HEIGHT = 0.1
PERIOD = 1.2
STEADY_FROM = 4 * PERIOD


def hankel_slope(x: float) -> complex:
    """The derivative of H₁ = J₁ + i Y₁, by Bessel's and Schläfli's integrals."""
    angles = (np.arange(4000) + 0.5) * math.pi / 4000
    steps = (np.arange(4000) + 0.5) * 10 / 4000
    around = np.mean(1j * np.sin(angles) * np.exp(1j * (x * np.sin(angles) - angles)))
    return complex(around + 20j / math.pi * np.mean(np.sinh(steps) ** 2 * np.exp(-x * np.sinh(steps))))


def force_by_theory() -> float:
    number = wavenumber(PERIOD, DEPTH)
    scale = 2 * WATER_DENSITY * GRAVITY * HEIGHT * math.tanh(number * DEPTH) / number**2
    return scale / abs(hankel_slope(number * RADIUS))


def first_harmonic(run: Run, column: str) -> float:
    times: Array = run.readings("time", STEADY_FROM)[1:]
    values = run.readings(column, STEADY_FROM)[1:]
    return float(abs(2 * np.mean(values * np.exp(2j * math.pi * times / PERIOD))))


def measure(harness: Harness) -> list[Figure]:
    if harness.quick:
        return []
    spacings = {"coarse_pile": 0.05}
    if harness.includes_gpu_runs("waves on a pile 10 and 16 particles across"):
        spacings |= {"pile": 0.02, "fine_pile": 0.0125}
    theory = force_by_theory()
    figures = []
    with panels(harness.folder / "pile.png", "The force of waves on a pile") as (panel,):
        panel.hlines([-theory, theory], 0, 6 * PERIOD, label="the theory's amplitude", **MEASURED)
        for name, spacing in spacings.items():
            run = harness.simulate(name, SCENES / "pile.json", {"spacing": spacing})
            panel.plot(run.probes["time"], run.probes["pile_x"], label=f"spacing {spacing} m", **SIMULATED)
            figures += [
                Figure(f"{name}_force_error", first_harmonic(run, "pile_x") / theory - 1, 0.1),
                Figure(f"{name}_wave_height_error", 2 * first_harmonic(run, "beside") / HEIGHT - 1, 0.1),
                Figure(f"{name}_surface_sum_error", error_of_sums(run, 2, "pile"), 0.02),
            ]
        panel.set(xlabel="time, s", ylabel="force, N")
    return figures
