import numpy as np
import pytest

import octosph


def matrix(lists, columns):
    offsets, indices = lists
    counts = np.zeros((len(offsets) - 1, columns), int)
    np.add.at(counts, (np.repeat(np.arange(len(counts)), np.diff(offsets)), indices), 1)
    return counts


@pytest.mark.parametrize("seed", range(3))
def test_every_form_matches_brute_force(backend, seed):
    random = np.random.default_rng(seed)
    points, queries = random.random((400, 3)), random.random((50, 3))
    radii, query_radii = random.uniform(0.05, 0.2, 400), random.uniform(0.05, 0.2, 50)
    among = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(400)
    across = np.linalg.norm(queries[:, None] - points, axis=2)
    for radius, more, expected in (
        (0.15, {}, among < 0.15),
        (radii, {}, among < np.maximum.outer(radii, radii)),
        (0.15, {"queries": queries}, across < 0.15),
        (radii, {"queries": queries}, across < radii),
        (radii, {"queries": queries, "query_radius": query_radii}, across < np.maximum.outer(query_radii, radii)),
    ):
        assert np.array_equal(matrix(octosph.neighbors(points, radius, backend=backend, **more), 400), expected)


def test_lists_and_strided_arrays_and_nothing():
    line = np.arange(12).reshape(3, 4).T
    for points in line, line.tolist(), line.astype(np.float32):
        assert list(octosph.neighbors(points, 2)[0]) == [0, 1, 3, 5, 6]
    assert [list(part) for part in octosph.neighbors([], 1)] == [[0], []]


@pytest.mark.parametrize(
    ("points", "radius", "cause"),
    [
        ([[0, 0]], 1, "shape"),
        ([[0, 0, np.nan]], 1, "not finite"),
        ([[0, 0, 0]], -1, "radius must be"),
        ([[0, 0, 0]], [1, 2], "one radius"),
        ([[0, 0, 0]], [[1]], "shape"),
        ([[0, 0, 0]], "wide", "real numbers"),
    ],
)
def test_bad_input_is_named(points, radius, cause):
    with pytest.raises(octosph.InputError, match=cause):
        octosph.neighbors(points, radius)
