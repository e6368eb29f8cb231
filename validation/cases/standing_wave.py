"""Waves in a tank four times as long as it is deep, against linear theory."""

import numpy as np

from validation.harness import GRAVITY, SCENES, Array, Figure, Harness
from validation.plots import MEASURED, panels
from validation.points import lattice, points_fluid

LENGTH = 2.0
DEPTH = 0.5
AMPLITUDE = 0.04
GAUGES = (np.arange(20) + 0.5) * LENGTH / 20
PERIODS = 5


def amplitude_and_phase(times: Array, heights: Array, frequency: float, period: int) -> tuple[float, float]:
    """Of the sine that best fits the heights within half a period of the end of that one."""
    near = np.abs(times * frequency / (2 * np.pi) - period) <= 0.5
    angles = frequency * times[near]
    basis = np.column_stack([np.sin(angles), np.cos(angles), np.ones_like(angles)])
    sine, cosine, _ = np.linalg.lstsq(basis, heights[near], rcond=None)[0]
    return float(np.hypot(sine, cosine)), float(np.arctan2(cosine, sine))


def simulate(harness: Harness, name: str, wavenumber: float, frequency: float) -> tuple[Array, Array]:
    """Starts the wave from a flat surface. Gives times, and the mode's height as a share of AMPLITUDE."""
    spacing = DEPTH / (20 if harness.quick else 25)
    width = 5 * spacing
    points = lattice(np.array([LENGTH, DEPTH, width]), spacing)
    x, y = wavenumber * points[:, 0], wavenumber * points[:, 1]
    field = np.column_stack([-np.sin(x) * np.cosh(y), np.cos(x) * np.sinh(y), np.zeros_like(x)])
    velocities = AMPLITUDE * frequency / np.sinh(wavenumber * DEPTH) * field
    changes = {
        "spacing": spacing,
        "duration": (PERIODS + 0.5) * 2 * np.pi / frequency,
        "periodic": {"z": [0, width]},
        "fluids": [points_fluid(harness.folder / f"{name}.csv", points, velocities)],
        "probes": [{"name": f"gauge{x}", "elevation": [x, 0, width / 2]} for x in GAUGES],
    }
    probes = harness.simulate(name, SCENES / "standing_wave.json", changes).probes
    mode = 2 * np.mean([probes[f"gauge{x}"] * np.cos(wavenumber * x) for x in GAUGES], axis=0)
    return probes["time"], mode / AMPLITUDE


def steep_slosh(harness: Harness) -> Figure:
    """A wave that is near to breaking dies down. A small error at its crests would be enough to keep it going."""
    changes = {
        "spacing": 0.01,
        "duration": 12,
        "periodic": {"z": [0, 0.04]},
        "fluids": [
            {"box": {"min": [0, 0, 0], "max": [0.15, 0.21, 0.04]}},
            {"box": {"min": [0.15, 0, 0], "max": [0.3, 0.11, 0.04]}},
        ],
        "solids": [{"box": {"min": [0, 0, -1], "max": [0.3, 0.6, 1]}, "container": True}],
        "probes": [{"name": "wall", "height": [0.01, 0, 0.02]}],
    }
    probes = harness.simulate("steep_slosh", SCENES / "standing_wave.json", changes).probes
    first, *_, last = np.array_split(probes["wall"], 6)
    return Figure("steep_slosh_amplitude_left", float(last.std() / first.std()), 0.75)


def measure(harness: Harness) -> list[Figure]:
    figures = [steep_slosh(harness)]
    waves = [("sloshing_wave", 2 * LENGTH), ("standing_wave", LENGTH)][: 1 if harness.quick else 2]
    with panels(harness.folder / "standing_wave.png", "Standing waves", columns=len(waves)) as axes:
        for (name, wavelength), panel in zip(waves, axes, strict=True):
            wavenumber = 2 * np.pi / wavelength
            frequency = float(np.sqrt(GRAVITY * wavenumber * np.tanh(wavenumber * DEPTH)))
            times, heights = simulate(harness, name, wavenumber, frequency)
            left, phase = amplitude_and_phase(times, heights, frequency, PERIODS)
            figures += [
                Figure(f"{name}_period_error", 1 / (1 + phase / (2 * np.pi * PERIODS)) - 1, 0.03),
                Figure(f"{name}_amplitude_kept", left, 0.92, at_least=True),
                Figure(f"{name}_amplitude_gained", max(left - 1, 0), 0.01),
            ]
            panel.plot(times, np.sin(frequency * times), label="linear theory", **MEASURED)
            panel.plot(times, heights, label="OctoSPH")
            panel.set(title=f"wavelength {wavelength:g} m", xlabel="time, s", ylabel="height / amplitude")
    return figures
