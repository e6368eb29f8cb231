import subprocess

from driver import has_window
from program import PROGRAM, octosph, save_scene


def test_view_says_what_it_lacks() -> None:
    status, cause = (1, "there is no display") if has_window() else (2, "libglfw3-dev")
    assert cause in octosph("view", save_scene(), status=status).stderr


def test_bad_arguments_open_no_window() -> None:
    assert "absent.json: there is no such" in octosph("view", "absent.json", status=2).stderr
    assert "--set" in octosph("view", ".", "--set", "duration=1", status=2).stderr


def test_the_program_starts_without_opengl() -> None:
    libraries = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True).stdout
    assert "libGL" not in libraries and "libOpenGL" not in libraries
