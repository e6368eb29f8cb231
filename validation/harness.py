"""What a case is given, and what it gives back."""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Table = dict[str, Array]

ROOT = Path(__file__).resolve().parents[1]
SCENES = ROOT / "validation/scenes"
GRAVITY = 9.81
WATER_DENSITY = 1000.0
MARGIN = 0.1  # The share by which a figure may be worse than it was last known to be.


class CaseError(Exception):
    """A case could not be run."""


@dataclass(frozen=True)
class Range:
    """The values from `low` to `high`, both included."""

    low: float
    high: float

    def __post_init__(self) -> None:
        if not -math.inf < self.low <= self.high < math.inf:
            raise ValueError(f"{self} is no range: give it finite ends, the lower one first")

    @classmethod
    def around(cls, value: float, share: float) -> "Range":
        return cls(value - share * abs(value), value + share * abs(value))

    def __contains__(self, value: float) -> bool:
        return bool(self.low <= value <= self.high)

    def __str__(self) -> str:
        return f"{self.low:.4g} to {self.high:.4g}"


@dataclass(frozen=True)
class Figure:
    """A measured number, and the range that it must lie in, or the most that its size may be (`at_least`: the least).

    One that is known to miss its limit, or has none, is held to its last known size, so that it cannot get worse
    unseen. Where rounding moves it, that is the largest of a few runs whose gravity differs in its last bits.
    """

    name: str
    value: float
    limit: float | Range | None = None
    last_known: float | None = None
    at_least: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.limit, Range):
            if self.last_known is not None or self.at_least:
                raise ValueError(f"{self.name} has a range, so it takes no bound on its size")
            return
        bounds = [bound for bound in (self.limit, self.last_known) if bound is not None]
        if not bounds or not all(map(math.isfinite, bounds)):
            raise ValueError(f"{self.name} could never fail: give it a finite limit or last known size")

    def is_within(self, bound: float) -> bool:
        return abs(self.value) >= bound if self.at_least else abs(self.value) <= bound

    @property
    def meets_limit(self) -> bool:
        if isinstance(self.limit, Range):
            return self.value in self.limit
        return self.limit is not None and self.is_within(self.limit)

    @property
    def holds(self) -> bool:
        share = 1 - MARGIN if self.at_least else 1 + MARGIN
        return self.meets_limit or (self.last_known is not None and self.is_within(share * self.last_known))


def extremes(name: str, values: Array, limit: Range) -> list[Figure]:
    """The figures that hold all of the values to a range."""
    return [Figure(f"{name}_least", float(values.min()), limit), Figure(f"{name}_most", float(values.max()), limit)]


def read_scene(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_text(encoding="utf-8")))


def read_table(file: Path) -> Table:
    table = np.genfromtxt(file, delimiter=",", names=True, deletechars="", encoding="utf-8-sig", ndmin=1)
    return {name: table[name] for name in table.dtype.names or ()}


def vectors(table: Table, prefix: str = "") -> Array:
    """The columns PREFIXx, PREFIXy and PREFIXz, side by side."""
    return np.column_stack([table[prefix + axis] for axis in "xyz"])


@dataclass(frozen=True)
class Run:
    """The folder that a simulation wrote."""

    folder: Path
    scene: dict[str, Any]

    @cached_property
    def summary(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "summary.json").read_text(encoding="utf-8")))

    @cached_property
    def probes(self) -> Table:
        return read_table(self.folder / "probes.csv")

    def readings(self, column: str, start: float = 0, end: float = math.inf) -> Array:
        """A column of the probes between two times, both included."""
        times = self.probes["time"]
        return self.probes[column][(times >= start) & (times <= end)]

    def mean(self, column: str, start: float = 0, end: float = math.inf) -> float:
        return float(self.readings(column, start, end).mean())

    @cached_property
    def frames(self) -> list[Table]:
        return [read_table(file) for file in sorted(self.folder.glob("particles/*.csv"))]

    @property
    def frame_times(self) -> Array:
        return np.arange(len(self.frames), dtype=np.float64) / float(self.scene["output"]["fps"])


@dataclass(frozen=True)
class Harness:
    program: Path
    folder: Path
    data: Path | None = None  # Without the measured series, cases compare with their landmarks.
    backend: str = "auto"
    quick: bool = False
    reuse: bool = False
    threads: int | None = None  # By default every core.
    ranks: int = 1

    def simulate(self, name: str, scene_file: Path, changes: Mapping[str, Any] | None = None) -> Run:
        """Runs a scene, with its top-level keys replaced by `changes`."""
        scene = {**read_scene(scene_file), **(changes or {})}
        scene["output"] = {"images": False, "particles": [], **scene.get("output", {})}
        run = Run(self.folder / name, scene)
        file = self.folder / f"{name}.json"
        text = json.dumps(scene, indent=1)
        if self.reuse and (run.folder / "summary.json").exists() and file.read_text(encoding="utf-8") == text:
            return run
        file.write_text(text, encoding="utf-8")
        command = [str(self.program), "run", str(file), "-o", str(run.folder), "--overwrite", "--backend", self.backend]
        command += ["--threads", str(self.threads)] if self.threads else []
        launcher = ["mpirun", "-n", str(self.ranks)] if self.ranks > 1 else []
        result = subprocess.run(launcher + command, capture_output=True, encoding="utf-8")
        if result.returncode != 0:
            raise CaseError(f"{name} did not run:\n{result.stderr}")
        return run

    def series(self, file: str) -> Table | None:
        if self.data is None:
            return None
        if not (self.data / file).is_file():
            raise CaseError(f"{self.data} has no {file}; --data names the folder of measured series")
        return read_table(self.data / file)

    @cached_property
    def has_gpu(self) -> bool:
        """Whether the runs take place on one."""
        with tempfile.TemporaryDirectory() as folder:  # Cases that run at once each ask.
            run = replace(self, folder=Path(folder)).simulate("device", SCENES / "spinning_blob.json", {"duration": 0})
            return bool(run.summary["backend"] != "cpu")

    def includes_gpu_runs(self, description: str) -> bool:
        """Whether to make runs that are too large for a CPU. A full validation says which it skips."""
        if self.quick:
            return False
        if not self.has_gpu:
            print(f"Skipped without a GPU: {description}", file=sys.stderr)
        return self.has_gpu


def root_mean_square(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def largest(values: Array) -> float:
    """The one that is largest in size, with its sign."""
    return float(values.flat[np.argmax(np.abs(values))])
