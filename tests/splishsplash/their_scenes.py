import itertools
import json
import warnings
from pathlib import Path

import pytest
from program import ROOT

import octosph

SAMPLES = ROOT.parent / "shared/splishsplash/Scenes"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason=f"SPlisHSPlasH's scenes are not in {SAMPLES}")

BLOCK = {"start": [0, 0, 0], "end": [0.5, 0.4, 0.3]}
TANK = {"geometryFile": "box.obj", "translation": [0.5, 0.5, 0.15], "scale": [1, 1, 0.3], "mapInvert": True}
SCENE = {
    "Configuration": {"particleRadius": 0.025, "simulationMethod": 4, "stopAt": 0.2},
    "Materials": [{"id": "Fluid"}],
    "FluidBlocks": [BLOCK],
    "RigidBodies": [TANK],
}


def save(**changes):
    corners = [f"v {x} {y} {z}\n" for x, y, z in itertools.product((-0.5, 0.5), repeat=3)]
    faces = (1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)
    Path("box.obj").write_text("".join(corners + [f"f {a} {b} {c}\nf {a} {c} {d}\n" for a, b, c, d in faces]))
    Path("theirs.json").write_text(json.dumps(SCENE | changes))
    return "theirs.json"


def start(file):
    """The simulation, and its warnings as one text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        sim = octosph.Simulation(octosph.Scene.load(file), "cpu")
    return sim, "\n".join(str(warning.message) for warning in caught)


def imported(**changes):
    return octosph.Scene.load(save(**changes)).to_dict()
