"""The files and checkpoints of a run on several ranks."""

import contextlib
import math
import os
import random
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest
from mpirun import launched, mpirun, on_ranks, rank_processes
from numpy.typing import NDArray
from PIL import Image
from program import MANIFEST, TANK, octosph, save_scene, snapshot, summary, table
from resuming import ON_ONE_CORE, PICTURES, assert_same_results, checkpoints, wait_until
from vtk_files import read_sampled, read_series
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPUnstructuredGridReader, vtkXMLUnstructuredGridReader

KILLS = int(os.environ.get("OCTOSPH_KILLS", "3"))

# Frames fall inside steps, and the fixed step makes the emitter add the same particles on any number of ranks.
OUTPUT = {"fps": 30, "probe_rate": 100, "images": False}
POUR: dict[str, Any] = {
    "solver": {"fixed_step": 0.004},
    "tracers": {"dye": {}},
    "emitters": [
        {"center": [0.35, 0.3, 0.12], "direction": [0, -1, 0], "radius": 0.05, "speed": 1, "tracers": {"dye": 1}}
    ],
}
CRATE = {"name": "crate", "box": {"min": [0.4, 0.4, 0.1], "max": [0.45, 0.45, 0.15]}, "density": 500}
EVERY_FILE: dict[str, Any] = {
    "solids": [*TANK["solids"], CRATE],
    "grids": [{"name": "all"}],
    "maps": [{"name": "plan"}],
    "output": PICTURES | {"particles": ["vtu", "csv", "bgeo"], "surface": ["ply"], "loads": ["tank"], "video": False},
}
ENDLESS = "--set=duration=100"


def save_pour(output: dict[str, Any] | None = None, **changes: Any) -> None:
    save_scene(**POUR | changes, output=OUTPUT | (output or {}))


def run_on(count: int, *arguments: str, folder: str = ".") -> list[str]:
    return on_ranks(count, "run", "dam.json", *ON_ONE_CORE, *arguments, folder=folder)


def run(count: int, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
    if count == 1:
        return octosph("run", "dam.json", *ON_ONE_CORE, *arguments, status=status)
    return mpirun(*run_on(count, *arguments), status=status)


def a_little_longer() -> str:
    """Ends an endless run soon after its last probe row."""
    return f"--set=duration={math.ceil(10 * table('out/probes.csv')[-1, 0] + 1) / 10}"


def lines_with(start: str, text: str) -> list[str]:
    return [line for line in text.splitlines() if line.startswith(start)]


def read_particles(file: Path) -> dict[str, NDArray[Any]]:
    reader = vtkXMLPUnstructuredGridReader() if file.suffix == ".pvtu" else vtkXMLUnstructuredGridReader()
    errors: list[Path] = []
    reader.AddObserver("ErrorEvent", lambda *_: errors.append(file))
    reader.SetFileName(str(file))
    reader.Update()
    assert not errors
    grid = reader.GetOutput()
    arrays = [grid.GetPointData().GetArray(index) for index in range(grid.GetPointData().GetNumberOfArrays())]
    return {array.GetName(): vtk_to_numpy(array) for array in arrays} | {
        "position": vtk_to_numpy(grid.GetPoints().GetData())
    }


def series(folder: str = "out") -> dict[float, Path]:
    entries = [entry.attrib for entry in ElementTree.parse(f"{folder}/particles.pvd").iter("DataSet")]
    return {float(entry["timestep"]): Path(folder, entry["file"]) for entry in entries}


def pieces_of(file: Path) -> list[Path]:
    if file.suffix != ".pvtu":
        return []
    return [file.parent / piece.attrib["Source"] for piece in ElementTree.parse(file).iter("Piece")]


def files_in(folder: str) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file()}


def assert_no_stale_files() -> None:
    files = files_in("out")
    assert files == {MANIFEST, *Path("out", MANIFEST).read_text().splitlines()[1:]}
    indexed = {path for file in series().values() for path in [file, *pieces_of(file)]}
    assert indexed == set(Path("out/particles").rglob("*vtu*"))


def assert_same_particles_and_rows(reference: str, meters: float = math.inf) -> None:
    found, expected = series(), series(reference)
    assert list(found) == list(expected)
    for file, other in zip(found.values(), expected.values(), strict=True):
        frame, same = read_particles(file), read_particles(other)
        assert list(frame) == list(same)
        np.testing.assert_array_equal(frame["id"], same["id"])
        assert np.abs(frame["position"] - same["position"]).max(initial=0) < meters
    np.testing.assert_array_equal(table("out/probes.csv")[:, 0], table(f"{reference}/probes.csv")[:, 0])
    assert summary()["particles_end"] == summary(reference)["particles_end"]


def pixels(file: str | Path) -> NDArray[np.float64]:
    return np.asarray(Image.open(file), dtype=float)


def test_three_ranks_write_what_one_does() -> None:
    save_pour(**EVERY_FILE, fluids=[{"box": {"min": [-0.1, 0, 0], "max": [0.2, 0.3, 0.25]}}])
    alone, shared = run(1, "-o", "one"), run(3)
    assert (summary()["ranks"], summary("one")["ranks"]) == (3, 1)
    assert lines_with("warning:", shared.stderr) == lines_with("warning:", alone.stderr) != []
    assert len(lines_with("Simulating", shared.stderr)) == len(lines_with("Simulated", shared.stdout)) == 1
    assert_no_stale_files()
    assert_same_particles_and_rows("one", meters=1e-3)
    assert all(re.match(r"particles/.*vtu|checkpoints/", name) for name in files_in("out") ^ files_in("one"))
    poses = [np.loadtxt(f"{name}/bodies.csv", delimiter=",", skiprows=1, usecols=(0, 4)) for name in ("out", "one")]
    np.testing.assert_allclose(poses[0], poses[1], atol=1e-3)
    for index, field in [("loads", "pressure"), ("grids/all", "pressure"), ("maps/plan", "depth")]:
        found, expected = (read_series(f"{folder}/{index}.pvd")[0.1][field] for folder in ("out", "one"))
        np.testing.assert_allclose(found, expected, atol=0.05 * expected.max())
    assert read_sampled("out/grids/all/statistics.vti")["wetness_max"].max() > 0.9

    for number, file in enumerate(series().values()):
        frame = read_particles(file)
        sizes = [len(read_particles(piece)["id"]) for piece in pieces_of(file)]
        assert len(sizes) == 3 and max(sizes) - min(sizes) <= 1
        rows = table(file.with_suffix(".csv"))
        np.testing.assert_array_equal(rows[:, :4], np.column_stack([frame["id"], frame["position"]]))
        np.testing.assert_array_equal(rows[:, -1].astype(np.float32), frame["dye"])
        bgeo, same = (Path(folder, f"particles/frame_{number:05}.bgeo").read_bytes() for folder in ("out", "one"))
        header = same.index(b"pscale") + 16
        assert (len(bgeo), bgeo[:header], bgeo[-2:]) == (len(same), same[:header], same[-2:])
        points = np.frombuffer(bgeo[header:-2], ">f4").reshape(len(rows), -1)
        np.testing.assert_array_equal(points[:, :3], frame["position"].astype(np.float32))
        picture = f"images/frame_{number:05}.png"
        assert np.abs(pixels(f"out/{picture}") - pixels(f"one/{picture}")).mean() < 1

    octosph("render", "out", "-o", "again", '--set=output.surface=["ply"]', *ON_ONE_CORE)
    for name in files_in("again") - {MANIFEST}:
        assert Path("again", name).read_bytes() == Path("out", name).read_bytes(), name


def test_ranks_may_have_no_particles_and_ids_may_be_sparse() -> None:
    sink = {"box": {"min": [0, 0, 0], "max": [0.5, 0.15, 0.25]}}
    emitter = POUR["emitters"][0] | {"start": 0.05, "radius": 0.03}
    save_pour({"particles": ["vtu", "csv"]}, fluids=[], emitters=[emitter], sinks=[sink], duration=0.3)
    run(1, "-o", "one")
    run(3)
    assert_same_particles_and_rows("one", meters=1e-3)
    assert len(read_particles(series()[0])["id"]) == 0 and read_particles(series()[0.3])["id"][0] > 0
    assert Path("out/particles/frame_00000.csv").read_text() == Path("one/particles/frame_00000.csv").read_text()
    octosph("render", "out", "--set=output.width=48", "--set=output.height=32", "--set=output.video=false")


def test_a_run_stopped_by_a_signal_resumes_bit_for_bit() -> None:
    # The pictures' framing depends on the duration.
    save_pour(**EVERY_FILE | {"output": EVERY_FILE["output"] | {"images": False}})
    with launched(*run_on(2, ENDLESS)) as process:
        wait_until(Path("out/particles/frame_00001.pvtu").exists, process)
        process.send_signal(signal.SIGUSR1)
        stdout, stderr = process.communicate(timeout=120)
    assert process.returncode == 130 and len(lines_with("Interrupted", stdout)) == 1, stderr
    assert not lines_with("error:", stderr) and summary()["interrupted"]
    assert_no_stale_files()
    duration = a_little_longer()
    assert not lines_with("warning: earlier", run(2, "--resume", duration).stderr)
    run(2, "-o", "unbroken", duration)
    assert summary()["resumed_from_s"] > 0
    assert_same_results("out", "unbroken")


def test_a_run_resumes_on_other_counts_as_one_series() -> None:
    # The range of the colors shows whether the view comes from the whole of frame 0.
    save_pour(PICTURES | {"video": False, "fps": 25, "color": "id"})
    for count, duration in [(3, 0.04), (1, 0.08), (2, 0.12)]:
        assert not lines_with("warning: earlier", run(count, "--resume", f"--set=duration={duration}").stderr)
    assert [len(pieces_of(file)) for file in series().values()] == [3, 3, 0, 2]
    run(1, "-o", "one", "--set=duration=0.12")
    assert_same_particles_and_rows("one", meters=1e-3)
    assert_no_stale_files()
    octosph("render", "out", "-o", "again", *ON_ONE_CORE)
    last = "images/frame_00003.png"
    assert Path("again", last).read_bytes() == Path("out", last).read_bytes()

    piece = "pieces/frame_00001.2.vtu"
    Path("out/particles", piece).unlink()
    assert piece in octosph("render", "out", status=2).stderr
    assert piece in run(1, "--resume", "--set=duration=0.12").stderr
    run(1, "--overwrite")
    assert_no_stale_files()
    assert not Path("out/particles/pieces").exists()


def test_a_parallel_frame_starts_a_new_run_that_needs_its_pieces_no_more() -> None:
    save_pour()
    run(2, "-o", "first")
    frame = series("first")[0.1]
    expected = read_particles(frame)
    save_pour(fluids=[{"points": frame.as_posix()}], emitters=[], duration=0.02)
    run(1)
    start = read_particles(series()[0])
    for field in "position", "velocity":
        np.testing.assert_allclose(start[field], expected[field], atol=1e-5)
    shutil.rmtree("first")
    octosph("run", "out/resolved/scene.json", "--resume", "--set=duration=0.04", *ON_ONE_CORE)


def test_a_piece_that_cannot_be_written_gives_one_error_and_a_folder_that_resumes() -> None:
    save_pour({"checkpoint_interval": 0.001})
    in_the_way = [Path(f"out/particles/pieces/frame_{frame:05}.1.vtu.part") for frame in range(10, 1000, 10)]
    with launched(*run_on(2, ENDLESS)) as process:
        wait_until(in_the_way[0].parent.exists, process)
        for path in in_the_way:
            with contextlib.suppress(FileExistsError):
                path.mkdir()
        stderr = process.communicate(timeout=120)[1]
    [error] = lines_with("error:", stderr)
    failed = re.match(r"error: on rank 1: out/particles/pieces/(frame_\d+)\.1\.vtu: cannot be written", error)
    assert process.returncode == 1 and failed and not Path(f"out/particles/{failed[1]}.pvtu").exists()
    for path in filter(Path.is_dir, in_the_way):
        path.rmdir()
    duration = a_little_longer()
    checkpoints()[-1].write_bytes(checkpoints()[-1].read_bytes()[:-1])
    assert len([line for line in run(3, "--resume", duration).stderr.splitlines() if "checksum" in line]) == 1
    run(1, "-o", "one", duration)
    assert_same_particles_and_rows("one")
    assert_no_stale_files()


@pytest.mark.parametrize(
    ("arguments", "folder", "message"),
    [
        (["--set=duration=1"], ".", "on rank 1: its scene is not the first rank's"),
        (["-o", "other"], ".", "on rank 1: its output folder is not the first rank's"),
        ([], "elsewhere", "out: is not the same folder on rank 1"),
    ],
)
def test_ranks_that_differ_are_refused(arguments: list[str], folder: str, message: str) -> None:
    save_pour()
    Path("elsewhere").mkdir()
    shutil.copy("dam.json", "elsewhere")
    before = snapshot()
    [error] = lines_with("error:", mpirun(*run_on(1), ":", *run_on(1, *arguments, folder=folder), status=2).stderr)
    assert message in error and snapshot() == before


def kill_a_rank(count: int, chance: random.Random) -> None:
    earlier = checkpoints()[-1:]
    with launched(*run_on(count, "--resume", ENDLESS)) as process:
        wait_until(lambda: checkpoints()[-1:] > earlier, process)
        time.sleep(chance.uniform(0, 0.1))
        os.kill(chance.choice(rank_processes(process)), signal.SIGKILL)
        stderr = process.communicate(timeout=120)[1]
    assert process.returncode != 0 and not lines_with("warning: earlier", stderr), stderr
    for file in Path("out/particles").glob("*.pvtu"):
        assert all(piece.exists() for piece in pieces_of(file))


def test_kills_of_a_rank_lose_and_double_nothing() -> None:
    save_pour({"checkpoint_interval": 0.03}, emitters=[POUR["emitters"][0] | {"speed": 0.5, "radius": 0.03}])
    chance = random.Random(21)
    count = 1
    for _ in range(KILLS):
        count = chance.choice([other for other in (1, 2, 3, 4) if other != count])
        kill_a_rank(count, chance)
    duration = a_little_longer()
    run(count % 3 + 1, "--resume", duration)
    run(1, "-o", "unbroken", duration)
    assert summary()["resumed_from_s"] > 0 and summary()["particles_emitted"] > 0
    assert_same_particles_and_rows("unbroken")
    assert_no_stale_files()
