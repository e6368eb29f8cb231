"""Follows the tutorials as a reader does, and checks what they say of the results."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from manual import examples
from PIL import Image
from program import PROGRAM, ROOT

PAGE = "docs/tutorial.md"
FLUME_PAGE = "docs/flume-tutorial.md"


def save_files(page: str) -> None:
    """Each file's first line is a comment that holds its name."""
    for text in examples(page, "jsonc") + examples(page, "python"):
        Path(text.split()[1]).write_text(text, encoding="utf-8")


def run_commands(commands: str) -> dict[str, str]:
    path = os.pathsep.join([str(PROGRAM.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    # Threads that spin while they wait would slow the runs many times over beside other tests.
    environment = os.environ | {"PATH": path, "OMP_WAIT_POLICY": "passive"}
    printed = {}
    for command in commands.splitlines():
        result = subprocess.run(command, shell=True, capture_output=True, text=True, env=environment)
        assert result.returncode == 0, f"{command}\n{result.stderr}"
        assert "warning" not in result.stderr.lower(), f"{command}\n{result.stderr}"
        printed[command] = result.stdout
    return printed


def columns(table: str) -> np.ndarray:
    return np.loadtxt(table.splitlines(), skiprows=1, usecols=(1, 2, 3), unpack=True)


def test_the_tutorial_gives_what_it_says():
    save_files(PAGE)
    printed = run_commands("".join(examples(PAGE, "sh")))
    shown_check, shown_table = examples(PAGE, "text")

    # The estimate of memory, on the last line, depends on the back end.
    assert printed["octosph check column.json"].splitlines()[:-1] == shown_check.splitlines()[:-1]
    assert "particles: 128000" in printed["octosph check column.json --set spacing=0.005"]

    named = re.findall(r"`((?:out|speed)/[^`]+)`", (ROOT / PAGE).read_text(encoding="utf-8"))
    assert named
    assert [name for name in named if not Path(name).is_file()] == []
    red, _, blue = np.asarray(Image.open("plot.png").convert("RGB"), dtype=int).transpose(2, 0, 1)
    assert np.sum(blue > red + 100) > 200, "the first run's curves are blue"

    depth, arrival, mean_pressure = columns(printed["python3 compare.py"])
    shown_depth, shown_arrival, shown_mean_pressure = columns(shown_table)
    np.testing.assert_allclose(depth, shown_depth, atol=0.01)
    np.testing.assert_allclose(arrival, shown_arrival, atol=0.01)
    np.testing.assert_allclose(mean_pressure, shown_mean_pressure, rtol=0.25)
    assert abs(depth[2] - depth[1]) < abs(depth[1] - depth[0])


def test_the_flume_tutorial_gives_what_it_says_of_its_coarse_runs():
    save_files(FLUME_PAGE)
    commands = re.sub(r"run (\S+) -o (medium|fine)", r"check \1", "".join(examples(FLUME_PAGE, "sh")))
    printed = run_commands(commands.replace(" medium fine", ""))
    tables = [table for command, table in printed.items() if command.startswith("python3")]
    for table, shown in zip(tables, examples(FLUME_PAGE, "text"), strict=True):
        found, expected = (np.loadtxt(text.splitlines()[1:2], usecols=(1, 2)) for text in (table, shown))
        np.testing.assert_allclose(found, expected, rtol=0.08)
