"""Plane wave flumes, and what is measured in them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from validation.harness import GRAVITY, SCENES, Array, Harness, Run

Amplitudes = NDArray[np.complex128]


def wavenumber(period: float, depth: float) -> float:
    deep = (2 * math.pi / period) ** 2 / GRAVITY
    root = deep
    for _ in range(60):
        root = math.sqrt(root * deep / math.tanh(root * depth))
    return root


def slab(start: float, end: float, bottom: float, top: float) -> dict[str, Any]:
    return {"box": {"min": [start, bottom, 0], "max": [end, top, 1]}}


@dataclass(frozen=True)
class Flume:
    """A paddle at x = 0, and a wall at `length`, with an absorber before it if `absorber` is more than 0."""

    wave: dict[str, Any]
    length: float
    absorber: float
    gauges: Sequence[float] | Array
    obstacles: Sequence[dict[str, Any]] = ()

    def simulate(self, harness: Harness, name: str, spacing: float, duration: float) -> "Record":
        depth = self.wave["depth"]
        length = spacing * round(self.length / spacing)
        probes = [{"name": f"gauge{index}", "elevation": [x, depth, 0]} for index, x in enumerate(self.gauges)]
        changes = {
            "spacing": spacing,
            "duration": duration,
            "fluids": [slab(0, length, 0, depth)],
            "solids": [
                {**slab(-depth, length, 0, 3 * depth), "container": True},
                {**slab(-depth / 4, 0, 0, 2 * depth), "name": "paddle", "motion": {"wave": self.wave}},
                *self.obstacles,
            ],
            "absorbers": [slab(length - self.absorber, length, 0, 2 * depth)] if self.absorber else [],
            "probes": [*probes, {"name": "paddle", "position": "paddle"}],
        }
        run = harness.simulate(name, SCENES / "waves/flume.json", changes)
        levels = np.array([run.probes[f"gauge{index}"] for index in range(len(probes))])
        return Record(run, np.array(self.gauges), run.probes["time"], levels - levels[:, :1])


@dataclass(frozen=True)
class Record:
    run: Run
    gauges: Array
    times: Array
    elevations: Array  # A row for each gauge.

    def between(self, start: float, end: float) -> Array:
        return self.elevations[:, (self.times >= start) & (self.times < end)]

    def harmonics(self, period: float, start: float, end: float) -> Amplitudes:
        """The first three at each gauge, as the A of A exp(i n ω t). A row for each harmonic."""
        angles = np.outer(2 * np.pi / period * self.times[(self.times >= start) & (self.times < end)], [1, 2, 3])
        basis = np.column_stack([np.cos(angles), -np.sin(angles), np.ones(len(angles))])
        parts = np.linalg.lstsq(basis, self.between(start, end).T, rcond=None)[0]
        return np.asarray(parts[:3] + 1j * parts[3:6], dtype=np.complex128)

    def heights(self, period: float, start: float, end: float) -> Array:
        """From trough to crest, in each period and at each gauge. A row for each period."""
        starts = start + period * np.arange(round((end - start) / period))
        return np.array([np.ptp(self.between(time, time + period), axis=1) for time in starts])

    def reflection(self, amplitudes: Amplitudes, number: float) -> float:
        """The returning wave over the arriving one, which may decay, and may be a little off this wavenumber."""
        x = self.gauges - self.gauges.mean()
        arriving = np.exp(-1j * number * x)
        basis = np.column_stack([arriving, x * arriving, arriving.conj()])
        incident, _, reflected = np.abs(np.linalg.lstsq(basis, amplitudes, rcond=None)[0])
        return float(reflected / incident)
