import numpy as np

import octosph

D = 0.02
POOL = {
    "version": 1,
    "spacing": D,
    "duration": 0.1,
    "materials": {"oil": {"density": 500, "viscosity": 0.05}},
    "fluids": [{"box": {"min": [0, 0, 0], "max": [0.2, 0.16, 0.2]}}],
    "solids": [{"name": "tank", "box": {"min": [0, 0, 0], "max": [0.2, 0.6, 0.2]}, "container": True}],
    "probes": [{"name": "depth", "height": [0.1, 0, 0.1]}],
    "output": {"width": 160, "height": 120, "fps": 10, "video": False},
}


def pool(backend="cpu", **changes):
    return octosph.Simulation(octosph.Scene.from_dict(POOL | changes), backend, threads=1)


def lattice(counts, corner):
    return (np.indices(counts).reshape(3, -1).T + 0.5) * D + corner
