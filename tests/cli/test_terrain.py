"""Terrain from height grids, and fluids that are filled to a level."""

import math
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from program import octosph, save_scene, summary, table

Array = NDArray[np.float64]

WEST, SOUTH, CELL = 512340.0, 5403210.0, 2.0
COLUMNS, ROWS = 40, 24
LEVEL = 403.3


def bowl() -> Array:
    """A paraboloid whose bottom, at 400 m, lies 22 m east and 30 m north of the corner. Its first row is north."""
    east, north = np.meshgrid((np.arange(COLUMNS) + 0.5) * CELL, (np.arange(ROWS)[::-1] + 0.5) * CELL)
    return np.array(np.round(400 + ((east - 22) ** 2 + (north - 30) ** 2) / 64, 2), dtype=np.float64)


def save_ascii(heights: Array, header: str = f"xllcorner {WEST}\nyllcorner {SOUTH}\ncellsize {CELL}") -> str:
    rows = "\n".join(" ".join(f"{height:.2f}" for height in row) for row in np.nan_to_num(heights, nan=-1))
    Path("land.asc").write_text(f"ncols {COLUMNS}\nnrows {ROWS}\n{header}\nNODATA_value -1\n{rows}\n")
    return "land.asc"


def save_tiff(heights: Array, place: Any = None, point: bool = False, scale: float = 1, **options: Any) -> str:
    rasterio = pytest.importorskip("rasterio")
    options = {"crs": "EPSG:32632", "dtype": "float32", "nodata": -1, "driver": "GTiff", "count": 1} | options
    transform = rasterio.Affine(*place or (CELL, 0, WEST, 0, -CELL, SOUTH + ROWS * CELL))
    stored = np.nan_to_num(heights if scale == 1 else np.round((heights - 400) / scale), nan=options["nodata"])
    with rasterio.open(
        "land.tif", "w", width=len(heights[0]), height=len(heights), transform=transform, **options
    ) as f:
        f.update_tags(AREA_OR_POINT="Point" if point else "Area")
        if scale != 1:
            f.scales, f.offsets = [scale], [400]
        f.write(stored.astype(options["dtype"]), 1)
    return "land.tif"


def lake(file: str, up: str = "z", **changes: Any) -> str:
    return save_scene(
        **{
            "spacing": 0.7,
            "duration": 0,
            "gravity": [0, 0, -9.81] if up == "z" else [0, -9.81, 0],
            "fluids": [{"box": {"min": [-7e6] * 3, "max": [7e6] * 3}, "level": LEVEL}],
            "solids": [{"terrain": {"file": file}}],
            "probes": [],
            "output": {"fps": 2, "images": False, "particles": ["csv"]},
        }
        | changes
    )


def particles(scene: str) -> Array:
    octosph("run", scene, "--backend=cpu", "--threads=1", "--overwrite")
    return table(max(Path("out/particles").glob("*.csv")))[:, 1:4]


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_lake_has_the_volume_and_the_place_of_its_bowl(up: str) -> None:
    points = particles(lake(save_ascii(bowl()), up, duration=0.5))
    depth = LEVEL - 400
    assert len(points) * 0.7**3 == pytest.approx(math.pi * 64 * depth**2 / 2, rel=0.02)
    east, north, height = WEST + 22, SOUTH + 30, LEVEL - depth / 3
    assert points.mean(axis=0) == pytest.approx([east, north, height] if up == "z" else [east, height, -north], abs=0.1)


@pytest.mark.parametrize(("slope", "depth"), [(1, 5), (1 / 3, 4), (0, 3.5), (0, 3.3)])
def test_a_bed_that_keeps_step_with_the_lattice_loses_no_volume(slope: float, depth: float) -> None:
    heights = 400 + np.tile(slope * (np.arange(COLUMNS) + 0.5) * CELL, (ROWS, 1))
    fluid = {"box": {"min": [WEST, SOUTH, 0], "max": [WEST + 20, SOUTH + 20, 500]}, "level": 400 + depth}
    points = particles(lake(save_ascii(heights), spacing=1, fluids=[fluid]))
    assert len(points) == pytest.approx(20 * (depth**2 / slope / 2 if slope else 20 * depth), rel=0.02)
    assert (points[:, 2] > 400 + slope * (points[:, 0] - WEST) - 0.005).all()  # The file has whole centimeters.


def test_a_map_of_a_lake_lies_over_its_terrain() -> None:
    particles(lake(save_ascii(bowl()), "y", duration=0.1, maps=[{"name": "lake", "cell": CELL}]))
    file = Path("out/maps/lake/depth_max.asc")
    header = {key.lower(): float(value) for key, value in map(str.split, file.read_text().splitlines()[:5])}
    assert header == {"ncols": COLUMNS, "nrows": ROWS, "xllcorner": WEST, "yllcorner": SOUTH, "cellsize": CELL}
    depths = np.array(file.read_text().split()[-ROWS * COLUMNS :], dtype=float).reshape(ROWS, COLUMNS)
    assert depths == pytest.approx(np.maximum(LEVEL - bowl(), 0), abs=0.5)


def with_gaps() -> Array:
    """No data in a corner that the lake reaches, and in a patch of its bed."""
    heights = bowl()
    heights[:7, :8] = heights[9:11, 10:13] = math.nan
    return heights


def test_a_void_is_bridged_and_nothing_starts_beyond_the_data() -> None:
    whole = particles(lake(save_ascii(bowl())))
    scene = lake(save_ascii(with_gaps()))
    assert "6 cells within land.asc have no data" in octosph("check", scene, "--backend=cpu").stderr
    points = particles(scene)

    def count_in_corner(points: Array, margin: float) -> int:
        return int(np.sum((points[:, 0] < WEST + 16 - margin) & (points[:, 1] > SOUTH + 34 + margin)))

    assert count_in_corner(points, 0.35) == 0 < count_in_corner(whole, 0.35)
    assert len(points) == pytest.approx(len(whole) - count_in_corner(whole, 0), rel=0.01)
    assert points[:, 2].min() > 400


def test_every_spelling_of_an_ascii_grid_gives_the_same() -> None:
    expected = particles(lake(save_ascii(with_gaps())))
    text = Path(save_ascii(with_gaps(), f"DX 2\nDY 2\nXLLCENTER  {WEST + 1}\nYLLCENTER\t{SOUTH + 1}")).read_text()
    for spelling in "\ufeff" + text.replace("\n", "\r\n").replace(".", ","), text.replace("-1.00", "nan"):
        Path("land.txt").write_bytes(spelling.encode())
        assert np.array_equal(particles(lake("land.txt")), expected)


@pytest.mark.parametrize(
    "options",
    [
        {"compress": "lzw", "blockysize": 5, "nodata": -3.4028234663852886e38},
        {"compress": "deflate", "predictor": 3, "tiled": True, "blockxsize": 16, "blockysize": 16, "nodata": math.nan},
        {"dtype": "int16", "scale": 0.01, "nodata": -1, "compress": "zstd", "predictor": 2, "endianness": "big"},
        {"dtype": "float64", "point": True, "bigtiff": "yes"},
        {"driver": "COG"},
    ],
    ids=str,
)
def test_a_geotiff_gives_the_same_as_an_ascii_grid(options: dict[str, Any]) -> None:
    expected = particles(lake(save_ascii(with_gaps())))
    assert particles(lake(save_tiff(with_gaps(), **options))) == pytest.approx(expected, abs=0.01, rel=0)


def test_a_geotiff_may_run_in_any_direction() -> None:
    expected = particles(lake(save_ascii(bowl()))).mean(axis=0)
    for heights, place in (bowl()[::-1], (2, 0, WEST, 0, 2, SOUTH)), (bowl()[::-1].T, (0, 2, WEST, 2, 0, SOUTH)):
        assert particles(lake(save_tiff(heights, place))).mean(axis=0) == pytest.approx(expected, abs=0.01, rel=0)


def refusal(file: str) -> str:
    message = octosph("check", lake(file), "--backend=cpu", status=2).stderr
    assert f"solids.0.terrain.file: {file}: " in message
    return message


def test_other_units_than_meters_are_refused() -> None:
    assert "degrees" in refusal(save_ascii(bowl(), "xllcorner 8.5\nyllcorner 47.3\ncellsize 0.000277"))
    Path("land.prj").write_text('PROJCS["State plane",GEOGCS["NAD83"],UNIT["Foot_US",0.3048006096012192]]')
    assert '"scale": 0.304800609601' in refusal(save_ascii(bowl()))
    octosph("check", lake("land.asc"), "--backend=cpu", "--set=solids.0.scale=0.3048", "--set=fluids.0.level=124")
    assert "degrees" in refusal(save_tiff(bowl(), (0.1, 0, 8, 0, -0.1, 47), crs="EPSG:4326"))
    assert "feet" in refusal(save_tiff(bowl(), crs="EPSG:2227"))
    assert "Web Mercator" in refusal(save_tiff(bowl(), crs="EPSG:3857"))


def test_a_damaged_grid_is_refused() -> None:
    text = Path(save_ascii(bowl())).read_text()
    for damaged, cause in [
        (text[:-40], "fewer heights"),
        (text + "1", "more heights"),
        (text.replace("cellsize 2.0", ""), "no cellsize"),
        (text.replace("ncols 40", "ncols 4000000"), "past the limit"),
        ("v 0 0 0", "neither an ESRI ASCII grid nor a GeoTIFF"),
    ]:
        Path("land.asc").write_text(damaged)
        assert cause in refusal("land.asc")
    assert "no data in any cell" in refusal(save_ascii(bowl() * math.nan))
    assert "3 bands" in refusal(save_tiff(bowl(), count=3))
    Path("cut.tif").write_bytes(Path(save_tiff(bowl(), compress="deflate")).read_bytes()[:-200])
    assert "cannot be read as a TIFF" in refusal("cut.tif")


def test_the_run_folder_keeps_the_terrain() -> None:
    output = {"fps": 2, "images": False, "particles": ["csv"], "checkpoint_interval": 0}
    particles(lake(save_ascii(bowl()), duration=0.5, output=output))
    whole = summary()["state_hash"]
    max(Path("out/checkpoints").iterdir()).unlink()
    shutil.move("out", "moved")
    Path("land.asc").unlink()
    options = ["--backend=cpu", "--threads=1"]
    octosph("run", "moved/resolved/scene.json", "-o", "moved", "--resume", *options)
    assert summary("moved")["state_hash"] == whole and 0 < summary("moved")["resumed_from_s"] < 0.5
    octosph("render", "moved", "--set=output.width=64", "--set=output.height=48", "--set=output.video=false", *options)
    assert Path("moved/images/frame_00001.png").is_file()


@pytest.mark.parametrize("gravity", [[0, -1, 0], [0, 0, -1], [1, 0, 0]])
def test_a_level_cuts_any_shape_along_up(gravity: list[float]) -> None:
    ball = {"sphere": {"center": [0, 0, 0], "radius": 0.5}, "level": 0.13 * sum(gravity)}
    points = particles(lake("", spacing=0.04, gravity=gravity, fluids=[ball], solids=[]))
    assert len(points) * 0.04**3 == pytest.approx(math.pi * 0.37**2 * (1.5 - 0.37) / 3, rel=0.02)
    assert (points @ gravity).min() == pytest.approx(0.15, abs=0.015)
    assert summary()["particles_left_out"] == 0
