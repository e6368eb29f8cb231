from pathlib import Path
from typing import Any

import pytest
from program import octosph, save_scene, snapshot, summary


def assert_refused(scene: str, *words: str) -> None:
    before = snapshot()
    for command in ["run", "check"]:
        message = octosph(command, scene, status=2).stderr
        for word in [scene, *words]:
            assert word in message
    assert snapshot() == before


def test_missing_file() -> None:
    assert_refused("dam.json", "No such file")


def test_bad_json() -> None:
    Path("dam.json").write_text('{\n"version": 1\n"spacing": 0.1}')
    assert_refused("dam.json", "line 3", "not valid JSON")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"gravty": [0, 0, 0]}, ["gravty", "unknown key", '"gravity"']),
        ({"duration": "long"}, ["duration", "must be a number"]),
        ({"spacing": 0}, ["spacing", "must be positive"]),
        ({"spacing": -0.1}, ["spacing", "must be positive"]),
        ({"fluids": []}, ["fluids", "no liquid"]),
        ({"probes": [], "solids": [{"sphere": {"center": [0, 0, 0], "radius": 2}}]}, ["fluids", "liquid"]),
        ({"spacing": 1e-5}, ["spacing", "particles", "memory"]),
        ({"probes": [], "solids": [{"mesh": {"file": "gone.stl"}}]}, ["solids.0.mesh", "gone.stl"]),
    ],
)
def test_bad_scene(changes: dict[str, Any], words: list[str]) -> None:
    assert_refused(save_scene(**changes), *words)


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "simulate",
        "run",
        "run dam.json --frames 3",
        "run dam.json --backend metal",
        "run dam.json --tree oak",
        "run dam.json --threads 0",
        "run dam.json --set spacing",
        "run dam.json -o dam.json",
        "new no_such_example",
    ],
)
def test_bad_usage(arguments: str) -> None:
    save_scene()
    before = snapshot()
    assert octosph(*arguments.split(), status=2).stderr
    assert snapshot() == before


def test_an_earlier_run_is_replaced_only_when_asked() -> None:
    scene = save_scene()
    octosph("run", scene, "-o", ".")
    before = snapshot()
    assert "--overwrite" in octosph("run", scene, "-o", ".", status=2).stderr
    octosph("run", scene, "-o", ".", "--overwrite", "--set", "spacing=1e-5", status=2)
    assert snapshot() == before

    octosph("run", scene, "-o", ".", "--overwrite", "--set", "duration=0.05")
    assert summary(".")["simulated_s"] == 0.05
    assert set(before) - set(snapshot()) == {"particles/frame_00002.vtu"}
    assert snapshot()[scene] == before[scene]


def test_a_write_error_is_a_failure() -> None:
    Path("out").mkdir()
    Path("out/particles").write_text("in the way")
    assert "particles: cannot be written" in octosph("run", save_scene(), status=1).stderr
