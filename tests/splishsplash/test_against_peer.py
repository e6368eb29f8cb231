import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from program import octosph as command
from their_scenes import SAMPLES, needs_samples, save, start

import octosph

PEER = [sys.executable, Path(__file__).with_name("peer.py")]


def their_frames(file, seconds):
    if subprocess.run(PEER, capture_output=True).returncode != 0:
        pytest.skip("pysplishsplash cannot be imported")
    if not version("pysplishsplash").startswith(("2.16.", "2.17.", "2.18.")):
        pytest.skip("this version of pysplishsplash has other particle volumes and blocks")
    subprocess.run(
        [*PEER, file, str(seconds)], check=True, capture_output=True, env=os.environ | {"OMP_NUM_THREADS": "1"}
    )
    return np.load("peer.npy")


@pytest.mark.parametrize("mode", range(3))
def test_blocks_start_where_theirs_do(mode):
    random = np.random.default_rng(mode)
    sizes = [[0.325, 0.475, 0.625], *random.uniform(0.3, 0.7, (3, 3)).round(3).tolist()]
    blocks = [{"end": size, "translation": [i, 0.1, -0.7], "denseMode": mode} for i, size in enumerate(sizes)]
    file = save(FluidBlocks=blocks, RigidBodies=[])
    assert start(file)[0].positions == pytest.approx(their_frames(file, 0)[0], abs=1e-5)


@needs_samples
def test_the_dam_break_follows_theirs_and_settles_as_deep():
    theirs = their_frames(SAMPLES / "DamBreakModel.json", 6)
    sim, _ = start(SAMPLES / "DamBreakModel.json")
    for frame in theirs[1:11]:
        sim.advance(0.1)
        assert np.linalg.norm(sim.positions.mean(axis=0) - frame.mean(axis=0)) < 2 * sim.scene.spacing
    sim.advance(5)
    assert 2 * sim.positions[:, 1].mean() == pytest.approx(2 * theirs[-1, :, 1].mean(), abs=sim.scene.spacing)


@needs_samples
@pytest.mark.parametrize(
    ("name", "particles"),
    {
        "BucklingModel_Weiler2018": 2618,
        "Bunny_vs_Dragon": 7706,
        "DamBreakModel": 6859,
        "DamBreakModelDragons": 14079,
        "DamBreakWithObjects": 24389,
        "DoubleDamBreak": 4732,
        "DoubleDamBreakMultiPhase": 8112,
        "DoubleDamBreakWithSphere": 11492,
        "Emitter": 1938,
        "GridModel_Akinci2012": 400,
        "SurfaceTension_NoGravCube_ZR2020": 10648,
        "SurfaceTension_WaterBell_JWL+23": 0,
    }.items(),
)
def test_their_scenes_start_with_their_counts_and_stay_in_their_tanks(name, particles):
    sim, _ = start(SAMPLES / f"{name}.json")
    assert len(sim.ids) == particles
    sim.advance(0.15)
    assert sim.statistics["unconverged_steps"] == sim.statistics["particles_removed"] == 0
    for solid in sim.scene.to_dict()["solids"]:
        if solid["container"]:
            assert np.all(np.abs(sim.positions - solid["translate"]) < solid["box"]["max"])


@needs_samples
def test_their_weightless_cube_becomes_one_ball():
    scene = octosph.Scene.load(SAMPLES / "SurfaceTension_NoGravCube_ZR2020.json", {"solver.max_step": 0.01})
    with pytest.warns(octosph.SceneWarning):
        sim = octosph.Simulation(scene, "cpu")
    sim.advance(5)
    radius = np.cbrt(len(sim.ids) * 3 / (4 * np.pi)) * scene.spacing
    assert np.linalg.norm(sim.positions, axis=1).max() < 1.1 * radius


@needs_samples
def test_their_elastic_scene_is_refused():
    assert "elastic solids" in command("run", str(SAMPLES / "DeformableModel.json"), status=2).stderr
