"""Runs pysplishsplash on SCENE for SECONDS, and saves the positions of every tenth of a second in peer.npy."""

import ctypes
import sys
from pathlib import Path

import numpy as np

# The wheel's own copy of OpenGL crashes the import unless the system's is loaded first.
ctypes.CDLL("libGL.so.1")
import pysplishsplash as peer  # noqa: E402

if len(sys.argv) > 1:
    simulator = peer.Exec.SimulatorBase()
    scene, seconds = str(Path(sys.argv[1]).resolve()), float(sys.argv[2])
    simulator.init(sceneFile=scene, outputDir=str(Path.cwd()), useGui=False, useCache=False, stopAt=seconds)
    simulator.initSimulation()
    liquid = peer.Simulation.getCurrent().getFluidModel(0)
    frames = []

    def keep_frame():
        if peer.TimeManager.getCurrent().getTime() > 0.1 * len(frames) - 1e-3:
            frames.append(np.array(liquid.getFieldBuffer("position"))[: liquid.numActiveParticles()])

    keep_frame()
    simulator.setTimeStepCB(keep_frame)
    if seconds > 0:
        simulator.runSimulation()
    np.save("peer.npy", frames)
