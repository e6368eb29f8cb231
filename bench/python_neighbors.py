"""Times octosph.neighbors and SciPy's cKDTree on the points of a folder. bench/python_neighbors.cpp runs it."""

import importlib
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np

import octosph

spatial = importlib.import_module("scipy.spatial")


def main(folder: Path) -> None:
    case = json.loads((folder / "case.json").read_text())
    points = np.fromfile(folder / "points.f64").reshape(-1, 3)
    ours, theirs = [], []
    for _ in range(case["turns"]):
        start = time.perf_counter()
        _, indices = octosph.neighbors(points, case["radius"], backend="cpu", threads=1)
        middle = time.perf_counter()
        # Its quickest call, which lists a pair once and not under each of its points.
        pairs = spatial.cKDTree(points).query_pairs(case["radius"], output_type="ndarray")
        ours.append(middle - start)
        theirs.append(time.perf_counter() - middle)
        if 2 * len(pairs) != len(indices):
            sys.exit("SciPy found other pairs")
        del pairs, indices
    result = {"first": ours[0], "ours": statistics.median(ours), "theirs": statistics.median(theirs)}
    (folder / "result.json").write_text(json.dumps(result))


if __name__ == "__main__" and len(sys.argv) > 1:
    main(Path(sys.argv[1]))
