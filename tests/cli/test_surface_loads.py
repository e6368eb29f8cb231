"""The pressure and the shear on solids' surfaces, against hydrostatics, laminar flow and the force probes."""

from pathlib import Path
from typing import Any

import meshio
import numpy as np
import pytest
from numpy.typing import NDArray
from program import octosph, save_scene, table
from resuming import ON_ONE_CORE
from vtk_files import Sampled, read_series

STEP = 0.004
TANK = {"name": "tank", "box": {"min": [0, 0, 0], "max": [0.4, 0.4, 0.24]}, "container": True}
POOL = {"box": {"min": [0, 0, 0], "max": [0.4, 0.2, 0.24]}}
PILE = {"name": "pile", "cylinder": {"from": [0.26, 0, 0.12], "to": [0.26, 0.3, 0.12], "radius": 0.06}}
# Half of its faces are wound inwards.
WEDGE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\nf 4 5 6\nf 1 2 5 4\nf 1 3 6 4\nf 2 3 6 5\n"


def run(solids: list[dict[str, Any]], **changes: Any) -> dict[float, Sampled]:
    """Each step is a frame and a row."""
    names = [solid["name"] for solid in solids]
    scene = {
        "spacing": 0.02,
        "duration": 0.06,
        "solver": {"fixed_step": STEP},
        "fluids": [POOL],
        "solids": solids,
        "probes": [{"name": name, "force": name} for name in names],
        "output": {"fps": 1 / STEP, "probe_rate": 1 / STEP, "images": False, "particles": [], "loads": names},
    }
    octosph("run", save_scene(**scene | changes), *ON_ONE_CORE)
    return read_series("out/loads.pvd")


def force_on(frame: Sampled, solid: int) -> NDArray[np.float64]:
    forces = (frame["shear"] - frame["pressure"][:, None] * frame["normal"]) * frame["area"][:, None]
    return np.asarray(forces[frame["solid"] == solid].sum(axis=0))


def error_of_sums(frames: dict[float, Sampled], solid: int) -> float:
    """The root mean square of their difference from the probe, over that of the probe."""
    probed = table("out/probes.csv")[:, 1 + 3 * solid : 4 + 3 * solid]
    summed = np.array([force_on(frame, solid) for frame in frames.values()])
    return float(np.linalg.norm(summed - probed) / np.linalg.norm(probed))


def test_still_water_presses_hydrostatically_on_a_tank_a_pile_and_a_mesh() -> None:
    Path("wedge.obj").write_text(WEDGE)
    wedge = {"name": "wedge", "mesh": {"file": "wedge.obj"}, "scale": 0.12, "translate": [0.04, 0.04, 0.06]}
    frames = run([TANK, PILE, wedge])
    frame = frames[0.06]
    y = frame.places[:, 1]
    is_deep = y < 0.15
    assert np.percentile(np.abs(frame["pressure"] - 9810 * (0.2 - y))[is_deep], 95) < 0.03 * 9810 * 0.2
    assert not frame["pressure"][y > 0.25].any() and not frame["back_pressure"].any()
    on_tank = frame["solid"] == 0
    assert np.all(np.sum((0.1 - frame.places) * frame["normal"], axis=1)[on_tank] > 0)
    assert frame["area"][on_tank].sum() == pytest.approx(2 * (0.16 + 2 * 0.096), rel=1e-5)
    assert force_on(frame, 2)[1] == pytest.approx(9810 * 0.12**3 / 2, rel=0.03)
    assert max(error_of_sums(frames, solid) for solid in range(3)) < 0.02
    mesh = meshio.read("out/loads/frame_00015.vtu")
    assert np.array_equal(np.concatenate(mesh.cell_data["pressure"]), frame["pressure"])


def test_the_sums_follow_the_probes_in_a_shaken_tank_with_a_float() -> None:
    times = np.linspace(0, 0.4, 101)
    keyframes = [{"time": time, "translate": [0.03 * (1 - np.cos(9 * time)), 0, 0]} for time in times]
    crate = {"name": "crate", "box": {"min": [0.12, 0.1, 0.06], "max": [0.28, 0.24, 0.18]}, "density": 600}
    frames = run([TANK | {"motion": {"keyframes": keyframes}}, crate], duration=0.3)
    assert error_of_sums(frames, 0) < 0.02 and error_of_sums(frames, 1) < 0.02
    assert frames[0.3].places[:, 0].min() == pytest.approx(0.03 * (1 - np.cos(2.7)), abs=1e-4)


def test_a_sheet_bears_the_difference_between_its_sides() -> None:
    Path("gate.obj").write_text("v 0.2 0 0\nv 0.2 0.4 0\nv 0.2 0.4 0.24\nv 0.2 0 0.24\nf 1 2 3 4\n")
    pools = [{"box": {"min": [x, 0, 0], "max": [x + 0.2, depth, 0.24]}} for x, depth in [(0, 0.12), (0.2, 0.28)]]
    frames = run([TANK, {"name": "gate", "mesh": {"file": "gate.obj"}}], fluids=pools)
    frame = frames[0.06]
    low = (frame["solid"] == 1) & (frame.places[:, 1] < 0.07)
    np.testing.assert_allclose(frame["pressure"][low], 9810 * 0.16, rtol=0.04)
    np.testing.assert_allclose(frame["back_pressure"][low], 9810 * (0.12 - frame.places[low, 1]), atol=40)
    assert force_on(frame, 1)[0] == pytest.approx(-9810 * 0.24 * (0.28**2 - 0.12**2) / 2, rel=0.02)
    assert error_of_sums(frames, 1) < 0.02


def test_the_shear_under_a_film_on_a_slope_bears_its_weight() -> None:
    frames = run(
        [{"name": "bed", "box": {"min": [-1, -0.1, -1], "max": [1, 0, 1]}}],
        duration=0.2,
        gravity=[2, -9.81, 0],
        periodic={"x": [0, 0.16], "z": [0, 0.12]},
        materials={"water": {"viscosity": 400}},
        fluids=[{"box": {"min": [0, 0, 0], "max": [0.16, 0.16, 0.12]}}],
    )
    frame = frames[0.2]
    top = frame["normal"][:, 1] > 0.5
    assert frame["area"][top].sum() == pytest.approx(0.16 * 0.12)
    np.testing.assert_allclose(frame["shear"][top], [[1000 * 2 * 0.16, 0, 0]] * top.sum(), atol=0.08 * 320)
    assert force_on(frame, 0)[0] == pytest.approx(320 * 0.16 * 0.12, rel=0.01)
