"""Starts that no shape describes."""

from pathlib import Path

import numpy as np

from validation.harness import Array


def lattice(size: Array, spacing: float) -> Array:
    """Fills the box from the origin to `size`."""
    axes = [(np.arange(round(side / spacing)) + 0.5) * spacing for side in size]
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 3)


def points_fluid(file: Path, points: Array, velocities: Array) -> dict[str, str]:
    """Saves the particles, and gives the entry of `fluids` for a scene beside that file."""
    np.savetxt(file, np.hstack([points, velocities]), "%.12g", ",", header="x,y,z,vx,vy,vz", comments="")
    return {"points": file.name}
