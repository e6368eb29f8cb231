"""What the files of a run's surface loads add up to."""

import meshio
import numpy as np

from validation.harness import Array, Run, root_mean_square, vectors


def summed_forces(run: Run, solid: int) -> Array:
    """A row for each frame."""
    forces = []
    for file in sorted(run.folder.glob("loads/*.vtu")):
        cells = {name: np.concatenate(blocks) for name, blocks in meshio.read(file).cell_data.items()}
        tractions = cells["shear"] - cells["pressure"][:, None] * cells["normal"]
        forces.append(np.where(cells["solid"] == solid, cells["area"], 0).astype(float) @ tractions)
    return np.array(forces)


def probed_forces(run: Run, probe: str) -> Array:
    """At the times of the frames. The rows must be much shorter than a step, for each to hold the mean of just one."""
    output = run.scene["output"]
    return vectors(run.probes, f"{probe}_")[:: output["probe_rate"] // output["fps"]]


def error_of_sums(run: Run, solid: int, probe: str) -> float:
    """The root mean square of their difference from the probe, over that of the probe."""
    probed = probed_forces(run, probe)
    return root_mean_square(summed_forces(run, solid) - probed) / root_mean_square(probed)
