"""Runs octosph.exe under Wine."""

import os
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("OCTOSPH_EXE", ROOT / "build-windows/bin/octosph.exe")).resolve()
RANDOM_CUBE = str(ROOT / "examples/random_cube.json")
ENVIRONMENT = os.environ | {
    "WINEPREFIX": str(PROGRAM.parents[1] / "wine"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=",  # Each would wait on a dialog.
    "LC_ALL": "C.UTF-8",
}
TIMEOUT = 300


def command(*arguments: str) -> list[str]:
    return ["wine", str(PROGRAM), *arguments]


def octosph(*arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(
        command(*arguments), env=ENVIRONMENT, capture_output=True, encoding="utf-8", timeout=TIMEOUT
    )
    assert result.returncode == status, result.stderr
    return result


def settings(*overrides: str) -> list[str]:
    return [f"--set={override}" for override in overrides]


def water(picture: Image) -> NDArray[np.bool_]:
    """The pixels with a strong colour. Solids and the background are grey."""
    pixels = np.asarray(picture.convert("RGB"))
    return np.ptp(pixels, axis=2) > 60
