"""Works the real window of `octosph view` as a user would."""

import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageGrab
from program import PROGRAM

T = TypeVar("T")
Pixels = NDArray[np.int16]
Point = tuple[int, int]

TIMEOUT = 15
LEFT, RIGHT, WHEEL_UP = "1", "3", "4"

# The window fills the tests' display.
WINDOW_SIZE = (640, 400)
PICTURE_SIZE = (370, 357)
MIDDLE = (185, 178)


@cache
def has_window() -> bool:
    """Call it with no display."""
    return (
        "this build has no window" not in subprocess.run([PROGRAM, "view", "."], capture_output=True, text=True).stderr
    )


def xdotool(*arguments: object) -> str:
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=TIMEOUT).stdout.strip()


def pixels_of(image: Image.Image) -> Pixels:
    return np.asarray(image.convert("RGB"), dtype=np.int16)


def changed_share(a: Pixels, b: Pixels) -> float:
    return float((abs(a - b).max(axis=2) > 8).mean())


class Viewer:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self.window = self.wait_for(lambda: xdotool("search", "--onlyvisible", "--name", " - OctoSPH$"))
        xdotool("windowfocus", "--sync", self.window)

    def wait_for(self, condition: Callable[[], T]) -> T:
        deadline = time.monotonic() + TIMEOUT
        while not (result := condition()):
            assert self.process.poll() is None, self.errors()
            assert time.monotonic() < deadline, self.title()
            time.sleep(0.02)
        return result

    def errors(self) -> str:
        return Path("stderr.txt").read_text()

    def title(self) -> str:
        return xdotool("getwindowname", self.window)

    def wait_for_title(self, pattern: str) -> re.Match[str]:
        return self.wait_for(lambda: re.search(pattern, self.title()))

    def press(self, *keys: str) -> None:
        xdotool("key", *keys)

    def click(self, point: Point, button: str = LEFT) -> None:
        xdotool("mousemove", "--window", self.window, *point, "click", button)

    def drag(self, start: Point, end: Point, button: str = LEFT, shift: bool = False) -> None:
        move = ["mousemove", "--window", self.window]
        steps = [*move, *start, "mousedown", button, *move, *end, "mouseup", button]
        xdotool(*(["keydown", "shift", *steps, "keyup", "shift"] if shift else steps))

    def screenshot(self) -> Pixels:
        """What the screenshot key saves."""
        count = Path("stdout.txt").read_text().count("\n")
        self.press("s")
        lines = self.wait_for(lambda: Path("stdout.txt").read_text().split("\n")[count:-1])
        return pixels_of(Image.open(lines[0].removeprefix("Saved ")))

    def on_display(self) -> Pixels:
        """The part of the display that the picture takes, with whatever lies over it."""
        geometry = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.window).split())
        x, y = int(geometry["X"]), int(geometry["Y"])
        return pixels_of(
            ImageGrab.grab((x, y, x + PICTURE_SIZE[0], y + PICTURE_SIZE[1]), xdisplay=os.environ["DISPLAY"])
        )

    def close(self) -> None:
        self.press("Escape")
        assert self.process.wait(TIMEOUT) == 0


@contextmanager
def viewing(*arguments: str) -> Iterator[Viewer]:
    command = [PROGRAM, "view", *arguments, "--backend=cpu", "--threads=1"]
    with (
        open("stdout.txt", "w") as out,
        open("stderr.txt", "w") as errors,
        subprocess.Popen(command, stdout=out, stderr=errors) as process,
    ):
        try:
            yield Viewer(process)
        finally:
            process.kill()
