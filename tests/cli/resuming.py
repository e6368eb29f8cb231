"""Case S3, a run with an emitter, a sink and a floating body, and what it takes to stop and compare such runs."""

import contextlib
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from program import MANIFEST, PROGRAM, TANK, save_scene, snapshot, summary

OUTPUT = {"fps": 20, "probe_rate": 200, "images": False, "particles": ["vtu", "csv"], "checkpoint_interval": 0.03}
PICTURES = {"images": True, "width": 48, "height": 32}
BALL = {"name": "ball", "sphere": {"center": [0.25, 0.2, 0.12], "radius": 0.07}, "density": 500}
S3: dict[str, Any] = {
    "spacing": 0.025,
    "duration": 1,
    "fluids": [{"box": {"min": [0, 0, 0], "max": [0.5, 0.2, 0.25]}}],
    "solids": [*TANK["solids"], BALL],
    "emitters": [{"center": [0.1, 0.35, 0.12], "direction": [0.3, -1, 0], "radius": 0.05, "speed": 1}],
    "sinks": [{"box": {"min": [0.42, 0, 0], "max": [0.5, 0.05, 0.1]}}],
    "probes": [*TANK["probes"], {"name": "at", "position": "ball"}, {"name": "lift", "force": "ball"}],
}
ON_ONE_CORE = ["--backend=cpu", "--threads=1"]


def save_s3(output: dict[str, Any] | None = None, **changes: Any) -> str:
    return save_scene(**S3 | changes, output=OUTPUT | (output or {}))


def checkpoints(folder: str = "out") -> list[Path]:
    return sorted(Path(folder).glob("checkpoints/*.ckpt"))


def results(folder: str) -> dict[str, Any]:
    """All that must not depend on whether a run was stopped on its way."""
    files = {
        name.removeprefix(folder): contents
        for name, contents in snapshot(folder).items()
        if not name.endswith((".ckpt", "summary.json"))
    }
    listed = files[f"/{MANIFEST}"].splitlines()
    files[f"/{MANIFEST}"] = b"\n".join(name for name in listed if not name.endswith(b".ckpt"))
    varying = {"wall_s", "solver_s", "draw_s", "resumed_from_s", "peak_memory_bytes", "sharing"}
    return files | {key: value for key, value in summary(folder).items() if key not in varying}


def assert_same_results(folder: str, unbroken: str) -> None:
    found, expected = results(folder), results(unbroken)
    assert [name for name in sorted(found | expected) if found.get(name) != expected.get(name)] == []


@contextlib.contextmanager
def running(*arguments: str) -> Iterator[subprocess.Popen[str]]:
    """It is killed at the end of the block."""
    with subprocess.Popen(
        [str(PROGRAM), "run", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(is_so: Callable[[], Any], process: subprocess.Popen[str]) -> None:
    deadline = time.monotonic() + 120
    while not is_so():
        assert process.poll() is None or is_so(), process.communicate()[1]
        assert time.monotonic() < deadline
        time.sleep(0.002)


def has_frame(number: int) -> Callable[[], bool]:
    return Path(f"out/particles/frame_{number:05}.vtu").exists
