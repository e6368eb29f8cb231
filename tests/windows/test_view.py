import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
from PIL import Image, ImageGrab
from wine import ENVIRONMENT, RANDOM_CUBE, TIMEOUT, command, octosph, settings, water

T = TypeVar("T")

WIDTH, HEIGHT = 640, 480
SMALL_CUBE = [
    RANDOM_CUBE,
    *settings("fluids.0.random.count=500", "spacing=1.5", f"output.width={WIDTH}", f"output.height={HEIGHT}"),
]


def xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], capture_output=True, encoding="utf-8").stdout.strip()


class Viewer:
    """The window of a running `octosph view`, as the X display has it."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self.window = self.wait_for(lambda: xdotool("search", "--onlyvisible", "--name", " - OctoSPH$"))

    def wait_for(self, condition: Callable[[], T]) -> T:
        deadline = time.monotonic() + TIMEOUT
        while not (result := condition()):
            assert self.process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return result

    def title(self) -> str:
        return xdotool("getwindowname", self.window)

    def seconds(self) -> float:
        time_shown = self.title().split(" - ")[1]
        return 0 if time_shown.startswith("setting") else float(time_shown.split()[0])

    def press(self, key: str) -> None:
        xdotool("windowfocus", "--sync", self.window, "key", key)

    def screenshot(self) -> Image.Image:
        geometry = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.window).split())
        x, y, width, height = (int(geometry[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=ENVIRONMENT["DISPLAY"])


@contextmanager
def viewing(*arguments: str) -> Iterator[Viewer]:
    with subprocess.Popen(command("view", *SMALL_CUBE, *arguments), env=ENVIRONMENT) as process:
        try:
            yield Viewer(process)
        finally:
            process.kill()


def test_the_last_frame_stays_on_the_display() -> None:
    arguments = [*settings("duration=2"), "--backend=d3d11", "--tree=host"]
    octosph("run", *SMALL_CUBE, *arguments)
    expected = Image.open("out/images/frame_00020.png")

    with viewing(*arguments) as viewer:
        viewer.wait_for(lambda: "finished" in viewer.title())
        assert viewer.title() == "random_cube.json - 2.00 of 2 s - d3d11 - finished - OctoSPH"
        time.sleep(1)
        screenshot = viewer.screenshot()
        screenshot.save("screenshot.png")
        assert screenshot.size == (WIDTH, HEIGHT)
        assert water(screenshot).mean() > 0.05
        assert np.array_equal(screenshot, expected)
        viewer.press("alt+F4")
        assert viewer.process.wait(TIMEOUT) == 0


def test_space_pauses_and_escape_ends_a_run() -> None:
    with viewing(*settings("duration=1000"), "--backend=cpu") as viewer:
        viewer.wait_for(lambda: viewer.seconds() > 0)
        viewer.press("space")
        viewer.wait_for(lambda: "paused" in viewer.title())

        def stands_still() -> bool:
            before = viewer.seconds()
            time.sleep(1)
            return viewer.seconds() == before

        viewer.wait_for(stands_still)  # A frame may have been on its way.
        paused_at = viewer.seconds()
        paused_picture = viewer.screenshot()
        viewer.press("space")
        viewer.wait_for(lambda: viewer.seconds() > paused_at and viewer.screenshot() != paused_picture)
        viewer.press("Escape")
        assert viewer.process.wait(TIMEOUT) == 0


def test_it_can_close_at_the_end() -> None:
    result = octosph("view", *SMALL_CUBE, *settings("duration=0.1"), "--close-at-end")
    assert "Simulating 500 particles" in result.stderr


def test_errors_reach_the_console() -> None:
    assert "spacing" in octosph("view", *SMALL_CUBE, *settings("spacing=-1"), status=2).stderr
