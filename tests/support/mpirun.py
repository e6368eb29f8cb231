"""Starts the program under test on several ranks."""

import contextlib
import functools
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from program import PROGRAM

ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",  # There may be more ranks than cores.
    "OMPI_MCA_odls_base_sigkill_timeout": "0",  # Or it takes seconds to end the ranks after a failure.
}


@functools.cache
def reason_to_skip() -> str:
    if not shutil.which("mpirun"):
        return "needs mpirun"
    as_a_rank = os.environ | {"OMPI_COMM_WORLD_SIZE": "2"}
    result = subprocess.run([PROGRAM, "check", "none"], env=as_a_rank, capture_output=True, text=True, timeout=120)
    return "needs a build with MPI" if "built without MPI" in result.stderr else ""


def on_ranks(count: int, *arguments: str, folder: str = ".") -> list[str]:
    """Arguments of mpirun. A ":" joins those of ranks that differ."""
    return ["-n", str(count), "-wdir", str(Path(folder).resolve()), str(PROGRAM), *arguments]


@contextlib.contextmanager
def launched(*arguments: str) -> Iterator[subprocess.Popen[str]]:
    """The ranks are ended at the end of the block. Skips the test if there can be none."""
    if reason := reason_to_skip():
        pytest.skip(reason)
    with subprocess.Popen(
        ["mpirun", "--oversubscribe", "--bind-to", "none", *arguments],
        env=os.environ | ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def mpirun(*arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
    with launched(*arguments) as process:
        stdout, stderr = process.communicate(timeout=120)
    assert process.returncode == status, stderr
    return subprocess.CompletedProcess(process.args, status, stdout, stderr)


def rank_processes(launcher: subprocess.Popen[str]) -> list[int]:
    """The process ids of its children."""
    children = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if f"\nPPid:\t{launcher.pid}\n" in status.read_text():
                children.append(int(status.parent.name))
    return children
