import gzip
import struct
import subprocess
import sys
from pathlib import Path

import meshio
import numpy as np
import pytest
from program import octosph, save_scene, settings, table

ONLY_THE_START = settings("duration=0", 'output.particles=["csv"]')


def text(word):
    return struct.pack(">H", len(word)) + word


def houdini_file(count=2, x=0.1):
    """With a text attribute, a `v` that is marked as a vector, and a primitive after the points."""
    header = b"BgeoV" + struct.pack(">9i", 5, count, 1, 0, 0, 2, 0, 0, 0)
    name = text(b"name") + struct.pack(">Hii", 1, 4, 1) + text(b"drop")
    velocity = text(b"v") + struct.pack(">Hi3f", 3, 0x10000, 0, 0, 0)
    points = [struct.pack(">4fi3f", x, y, 0.125, 1, 0, 1, 2, 3) for y in (0.125, 0.25)]
    return header + name + velocity + b"".join(points) + struct.pack(">iiHH", 0x8000, 2, 0, 1) + b"\0\xff"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_houdinis_points_are_read(pack):
    Path("drop.bgeo").write_bytes(pack(houdini_file()))
    octosph("run", save_scene(fluids=[{"points": "drop.bgeo"}]), *ONLY_THE_START)
    expected = [[0.1, 0.125, 0.125, 1, 2, 3], [0.1, 0.25, 0.125, 1, 2, 3]]
    assert table("out/particles/frame_00000.csv")[:, 1:7] == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (houdini_file(count=3), "cut short"),
        (gzip.compress(houdini_file())[:-8] + bytes(8), "damaged"),
        (houdini_file(count=2**31 - 1), "too many points"),
        (houdini_file(x=np.nan), "point 0 is not finite"),
        (b"\x7fNSJb" + bytes(50), "bhclassic"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_named(contents, cause):
    Path("drop.bgeo").write_bytes(contents)
    assert cause in octosph("check", save_scene(fluids=[{"points": "drop.bgeo"}]), status=2).stderr


def test_a_frame_starts_another_run():
    octosph("run", save_scene(), *settings('output.particles=["csv","bgeo"]'), "-o", "first")
    octosph("run", save_scene(fluids=[{"points": "first/particles/frame_00002.bgeo"}]), *ONLY_THE_START)
    before, after = table("first/particles/frame_00002.csv"), table("out/particles/frame_00000.csv")
    assert after[:, :7] == pytest.approx(before[:, :7], abs=1e-6)


def test_splashsurf_meshes_our_frames():
    pytest.importorskip("pysplashsurf")
    octosph("run", save_scene(), *settings("duration=0", 'output.particles=["bgeo"]'))
    options = ["-r=0.025", "-l=2", "-c=0.5", "-o=surface.ply"]
    program = Path(sys.executable).with_name("pysplashsurf")
    subprocess.run([program, "reconstruct", "out/particles/frame_00000.bgeo", *options], check=True)
    vertices = meshio.read("surface.ply").points
    assert vertices.min(axis=0) == pytest.approx([0, 0, 0], abs=0.025)
    assert vertices.max(axis=0) == pytest.approx([0.2, 0.3, 0.25], abs=0.025)
