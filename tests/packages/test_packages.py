"""Each way of installing runs an example to pictures, outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from manual import examples
from PIL import Image
from program import ROOT

SMALL = ["--set=spacing=0.04", "--set=duration=0.1", "--set=output.fps=10"]
RUNTIMES = ("linux-vdso", "ld-linux", "libc.", "libdl.", "libgcc_s.", "libm.", "libpthread.", "librt.", "libstdc++.")


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


def assert_shows_water(file):
    red, _, blue = np.asarray(Image.open(file), dtype=int).transpose(2, 0, 1)
    assert np.mean(blue > red + 40) > 0.01
    assert np.std(red) > 10


@pytest.fixture
def source():
    """A repository of the checkout's files. Under the checkout, a compiler cache finds them the same."""
    folder = ROOT / "build/packages"
    shutil.rmtree(folder, ignore_errors=True)
    for name in call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "source" / name)
    for command in "init", "add --all", "-c user.name=test -c user.email= commit --no-gpg-sign --message test":
        call("git", *command.split(), cwd=folder / "source")
    call(sys.executable, "-m", "venv", "venv")
    yield folder / "source"
    shutil.rmtree(folder)


def pip(source, *arguments):
    environment = {"CXX": "c++", **os.environ, "TMPDIR": str(source.parent)}  # CMake's compiler, and not Python's.
    return call(Path("venv/bin/pip").absolute(), *arguments, env=environment)


def try_the_package():
    call("venv/bin/octosph", "new", "dam_break")
    call("venv/bin/octosph", "run", "dam_break.json", *SMALL)
    assert_shows_water("out/images/frame_00001.png")
    assert subprocess.run(["venv/bin/octosph", "run", "missing.json"], capture_output=True).returncode == 2
    copies = [
        "mpirun",
        "--allow-run-as-root",
        "--oversubscribe",
        "-n",
        "2",
        "venv/bin/octosph",
        "run",
        "dam_break.json",
    ]
    assert subprocess.run(copies, capture_output=True, text=True).stderr.count("built without MPI") == 1
    call("venv/bin/python", "-I", "-c", examples("README.md", "python")[0])


def test_a_wheel_bundles_its_libraries(source):
    pip(source, "wheel", "--no-deps", "--config-settings=build-dir=build", source)
    shutil.rmtree(source)
    (wheel,) = Path().glob("octosph-*.whl")
    assert {"octosph/py.typed", "octosph/_core.pyi"} <= set(zipfile.ZipFile(wheel).namelist())
    pip(source, "install", wheel)
    try_the_package()
    (package,) = Path("venv").absolute().glob("lib/*/site-packages/octosph")
    for binary in package / "bin/octosph", *package.glob("_core*.so"):
        for line in call("ldd", binary).splitlines():
            assert str(package) in line or Path(line.split()[0]).name.startswith(RUNTIMES)


def test_pip_installs_from_git(source):
    pip(source, "install", "--config-settings=build-dir=build", f"git+{source.as_uri()}")
    try_the_package()


def test_pip_names_every_missing_library(source):
    hidden = [f"--config-settings=cmake.define.CMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("hwy", "pugixml")]
    with pytest.raises(AssertionError, match="apt-get install libpugixml-dev libhwy-dev"):
        pip(source, "install", *hidden, f"git+{source.as_uri()}")


def test_a_project_finds_the_installed_library():
    call("cmake", "--install", ROOT / "build", "--prefix", "staged")
    prefix = Path("staged").rename("moved").absolute()
    call(prefix / "bin/octosph", "new", "dam_break")
    Path("CMakeLists.txt").write_text(examples("docs/cpp.md", "cmake")[0])
    Path("main.cpp").write_text(examples("docs/cpp.md", "cpp")[0])
    call("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", "build")
    assert "particles" in call("build/example")
    assert_shows_water("out/images/frame_00001.png")
