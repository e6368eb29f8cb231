import runpy

import numpy as np
import pytest
from program import ROOT
from tanks import POOL, D, pool

import octosph

PARTICLE_MASS = 1000 * D**3


def test_the_force_is_the_mean_over_a_long_advance():
    sim = pool(fluids=[{"box": {"min": [0.04, 0.2, 0.04], "max": [0.16, 0.32, 0.16]}}])
    sim.advance(0.6)
    change = PARTICLE_MASS * sim.velocities.sum(axis=0, dtype=float)
    weight = PARTICLE_MASS * len(sim.ids) * np.array([0, -9.81, 0])
    assert sim.force_on("tank") == pytest.approx(weight - change / 0.6, abs=0.01 * -weight[1])


def test_an_applied_force_stretches_a_joints_spring():
    cart = {"name": "cart", "box": {"min": [1, 0, 0], "max": [1.1, 0.1, 0.1]}, "mass": 0.1}
    rail = {"name": "rail", "slider": {"axis": [1, 0, 0]}, "solids": ["cart"], "stiffness": 400, "damping": 12}
    sim = pool(solids=[*POOL["solids"], cart], joints=[rail], probes=[{"name": "x", "travel": "rail"}])
    sim.apply_force("cart", [8, 3, 0], torque=[0, 0, 1])
    sim.advance(0.25)
    assert sim.probes["x"] == pytest.approx(0.02, rel=0.01)
    with pytest.raises(octosph.InputError, match="not a free body"):
        sim.apply_force("tank", [1, 0, 0])
    with pytest.raises(octosph.InputError, match="force"):
        sim.apply_force("cart", [np.nan, 0, 0])


@pytest.mark.parametrize("tick", [0.002, 0.01, 0.02])
def test_mujoco_lifts_a_full_cup_as_newton_would(tick):
    pytest.importorskip("mujoco")
    example = runpy.run_path(str(ROOT / "examples/mujoco_cup.py"))
    newtons = example["LIFT"] / (example["CUP_MASS"] + example["WATER_MASS"]) - example["GRAVITY"]
    assert example["lift"](tick) == pytest.approx(newtons, rel=0.03)
