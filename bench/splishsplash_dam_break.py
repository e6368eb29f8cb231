"""Times SPlisHSPlasH's DFSPH on the dam break of FOLDER/case.json, and writes FOLDER/result.json.

Usage: splishsplash_dam_break.py [FOLDER]. Without a folder it only tries to import the package.
"""

import ctypes
import importlib
import itertools
import json
import math
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# In spacings. Its liquid rests further from a wall than half a spacing, so its tank is larger to hold the same liquid.
WALL_GAP = 1.3
MAP_CELL = 3.2
MAP_PADDING = 16

# Its fastest: longer steps take more iterations than they save. Boundary particles are slower than the volume map.
LONGEST_STEP = 0.002
STEPS_PER_SORT = 100

UNIT_BOX_FACES = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]


@dataclass
class Case:
    """In SI units."""

    spacing: float
    counts: list[int]  # Of the block of liquid, which stands in the tank's lowest corner.
    tank: list[float]
    duration: float
    tolerance: float
    kinematic_viscosity: float
    threads: int


def unit_box_obj() -> str:
    corners = [f"v {x} {y} {z}\n" for x, y, z in itertools.product((-0.5, 0.5), repeat=3)]
    triangles = [f"f {a} {b} {c}\nf {a} {c} {d}\n" for a, b, c, d in UNIT_BOX_FACES]
    return "".join(corners + triangles)


def scene_of(case: Case) -> dict[str, Any]:
    """What the case leaves open is as in the package's own DamBreakModel.json."""
    tank = [side + (2 * WALL_GAP - 1) * case.spacing for side in case.tank]
    return {
        "Configuration": {
            "particleRadius": case.spacing / 2,
            "stopAt": case.duration,
            "simulationMethod": 4,
            "boundaryHandlingMethod": 2,
            "cflMethod": 1,
            "cflFactor": 1,
            "cflMaxTimeStepSize": LONGEST_STEP,
            "stepsPerZSort": STEPS_PER_SORT,
            "DFSPH": {"minIterations": 2, "maxIterations": 100, "maxError": 100 * case.tolerance, "maxErrorV": 0.1},
        },
        "Materials": [
            {"id": "Fluid", "viscosityMethod": 1, "Standard viscosity": {"viscosity": case.kinematic_viscosity}}
        ],
        "RigidBodies": [
            {
                "geometryFile": "box.obj",
                "translation": [side / 2 for side in case.tank],
                "scale": tank,
                "mapInvert": True,
                "mapResolution": [round((side / case.spacing + 2 * MAP_PADDING) / MAP_CELL) for side in tank],
            }
        ],
        # Its lattice keeps a whole spacing from the faces of a block.
        "FluidBlocks": [
            {"start": [-case.spacing / 2] * 3, "end": [(count + 0.5) * case.spacing for count in case.counts]}
        ],
    }


def import_peer() -> Any:
    # The wheel's own copy of OpenGL crashes the import unless the system's is loaded first.
    ctypes.CDLL("libGL.so.1")
    return importlib.import_module("pysplishsplash")


def simulate(case: Case, folder: Path) -> dict[str, float]:
    os.environ["OMP_NUM_THREADS"] = str(case.threads)
    peer = import_peer()
    (folder / "box.obj").write_text(unit_box_obj())
    (folder / "scene.json").write_text(json.dumps(scene_of(case)))
    simulator = peer.Exec.SimulatorBase()
    simulator.init(sceneFile=str(folder / "scene.json"), outputDir=str(folder), useGui=False, useCache=False)
    simulator.initSimulation()
    liquid = peer.Simulation.getCurrent().getFluidModel(0)
    if not math.isclose(liquid.getVolume(0), case.spacing**3, rel_tol=1e-4):
        sys.exit("this version's particles do not fill their lattice, so its liquid would be shallower")

    # The clock starts after the first step, which keeps all set-up out of it.
    step_ends: list[tuple[float, float]] = []
    simulator.setTimeStepCB(lambda: step_ends.append((time.perf_counter(), peer.TimeManager.getCurrent().getTime())))
    simulator.runSimulation()
    (first_wall, first_time), (last_wall, last_time) = step_ends[0], step_ends[-1]
    count = liquid.numActiveParticles()
    return {
        "particles": count,
        "wall_per_simulated_second": (last_wall - first_wall) / (last_time - first_time),
        "mean_x": sum(float(liquid.getPosition(index)[0]) for index in range(count)) / count,
    }


def main() -> None:
    if len(sys.argv) < 2:
        import_peer()
        return
    folder = Path(sys.argv[1]).resolve()
    case = Case(**json.loads((folder / "case.json").read_text()))
    (folder / "result.json").write_text(json.dumps(simulate(case, folder)))


if __name__ == "__main__":
    main()
