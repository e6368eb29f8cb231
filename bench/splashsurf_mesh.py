"""Times splashsurf on the particles of a folder. bench/splashsurf.cpp runs it."""

import importlib
import json
import math
import os
import statistics
import sys
import time
from pathlib import Path

import numpy as np

pysplashsurf = importlib.import_module("pysplashsurf")


def main(folder: Path) -> None:
    case = json.loads((folder / "case.json").read_text())
    os.environ["RAYON_NUM_THREADS"] = str(case["threads"])
    # Single precision is its faster path.
    points = np.fromfile(folder / "positions.f64").reshape(-1, 3).astype(np.float32)
    radius = case["spacing"] / 2
    seconds = []
    for _ in range(case["turns"]):
        start = time.perf_counter()
        # These two are in radii, whatever its help says.
        surface = pysplashsurf.reconstruct_surface(points, particle_radius=radius, smoothing_length=2, cube_size=1)
        seconds.append(time.perf_counter() - start)
    if not math.isclose(surface.grid.cell_size, radius, rel_tol=1e-4):
        sys.exit("this version of splashsurf took another size of cube")
    result = {"seconds": statistics.median(seconds), "triangles": len(surface.mesh.triangles)}
    (folder / "result.json").write_text(json.dumps(result))


if __name__ == "__main__" and len(sys.argv) > 1:
    main(Path(sys.argv[1]))
