import numpy as np
import pytest

import octosph

FLUME = {
    "version": 1,
    "dimensions": 2,
    "spacing": 0.02,
    "duration": 1,
    "fluids": [{"box": {"min": [0, 0], "max": [0.2, 0.2]}}],
    "solids": [{"name": "tank", "box": {"min": [0, 0], "max": [0.2, 0.6]}, "container": True}],
}


def test_what_a_caller_gives_stays_in_the_plane(backend):
    sim = octosph.Simulation(octosph.Scene.from_dict(FLUME), backend, threads=1)
    sim.advance(0.1)
    sim.advance(0.1)
    assert sim.force_on("tank") == pytest.approx([0, -0.04 * 9810, 0], abs=8)

    sim.positions = sim.positions + [0, 0, 1]
    sim.velocities = np.ones((100, 3)) * [0, 0, 1]
    sim.add_liquid([[0.1, 0.4, 3]], [[0, 0, 1]])
    sim.push([0.1, 0.15, 5], 0.08, [1, 0, 1])
    assert sim.velocities[:, 0].max() > 0.5
    sim.drive("tank", [0.1, 0.3, 4], seconds=0.02)
    for _ in range(2):
        assert not sim.positions[:, 2].any()
        assert not sim.velocities[:, 2].any()
        sim.advance(0.02)
    with pytest.raises(octosph.InputError, match="turns out of the plane"):
        sim.drive("tank", [0.1, 0.3, 0], [1, 0.1, 0, 0], seconds=0.1)
