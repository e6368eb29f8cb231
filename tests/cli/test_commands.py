import re
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from program import PROGRAM, ROOT, octosph, save_scene, snapshot, summary

EXAMPLES = sorted((ROOT / "examples").glob("*.json"))


def test_version_and_devices() -> None:
    assert re.fullmatch(r"octosph \d+\.\d+\.\d+\n", octosph("--version").stdout)
    assert re.search(r"^cpu .*iB$", octosph("devices").stdout, re.MULTILINE)


def test_check_counts_and_writes_nothing() -> None:
    scene = save_scene()
    report = octosph("check", scene, "--set", "spacing=0.025").stdout
    assert "particles: 960\n" in report and "memory: " in report
    assert list(snapshot()) == [scene]


def test_check_mentions_emitters_sinks_and_moving_solids() -> None:
    tap = {"center": [0.3, 0.45, 0.125], "direction": [0, -1, 0], "size": [0.2, 0.15], "speed": 2, "end": 0.5}
    drain = {"box": {"min": [0.4, 0, 0], "max": [0.5, 0.1, 0.25]}}
    scene = save_scene(duration=1, fluids=[], emitters=[tap], sinks=[drain])
    report = octosph("check", scene, "--set", "solids.0.motion.velocity=[0.1,0,0]").stdout
    for line in ["particles: 0", "  emitters.0 (water): about 240", "sinks: 1", "moving solids: 1 driven, 0 free"]:
        assert line in report.splitlines()


def test_new_lists_the_examples_and_overwrites_nothing() -> None:
    assert octosph("new").stdout.split() == [example.stem for example in EXAMPLES]
    Path("dam_break.json").write_text("mine")
    assert "already exists" in octosph("new", "dam_break", status=2).stderr
    assert Path("dam_break.json").read_text() == "mine"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_every_example_is_written_and_passes_check(example: Path) -> None:
    octosph("new", example.stem)
    assert Path(example.name).read_text() == example.read_text()
    assert "ready to run" in octosph("check", example.name).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_with_a_summary() -> None:
    scene = save_scene(duration=10_000, output={"fps": 1, "images": False})
    with subprocess.Popen([PROGRAM, "run", scene], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr is not None
            assert any("steps/s" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == 130
        finally:
            process.kill()
    assert summary()["interrupted"] and 0 < summary()["simulated_s"] < 10_000
    assert len(list(ElementTree.parse("out/particles.pvd").iter("DataSet"))) == summary()["frames"]
