"""What a run on several ranks computes, and what it refuses."""

import contextlib
import os
import struct
import subprocess
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

import meshio
import numpy as np
import pytest
from mpirun import ENVIRONMENT, mpirun, on_ranks, reason_to_skip
from program import PROGRAM, ROOT, octosph, save_scene, summary, table
from resuming import checkpoints

ON_THE_CPU = ["--backend", "cpu", "--threads", "1"]
TAP = {"center": [0.35, 0.3, 0.12], "direction": [0, -1, 0], "radius": 0.05, "speed": 1}


def run(count: int, *arguments: str) -> None:
    command = ["run", "dam.json", *ON_THE_CPU, *arguments]
    octosph(*command) if count == 1 else mpirun(*on_ranks(count, *command))


def test_marin_and_floating_balls_hold_their_limits() -> None:
    if reason := reason_to_skip():
        pytest.skip(reason)
    command = [sys.executable, "-m", "validation", "--quick", "--strict", "--ranks", "2", "--backend", "cpu"]
    command += ["--only", "marin", "floating", "--program", str(PROGRAM), "-o", str(Path.cwd())]
    result = subprocess.run(command, cwd=ROOT, env=os.environ | ENVIRONMENT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert {summary(str(file.parent))["ranks"] for file in Path().glob("*/summary.json")} == {2}


@pytest.mark.parametrize(
    ("arguments", "name"),
    [(["run", "dam.json", "--tree", "host"], "host tree"), (["view", "dam.json"], "window")],
)
def test_what_cannot_be_shared_is_refused_by_name(arguments: list[str], name: str) -> None:
    save_scene()
    errors = [line for line in mpirun(*on_ranks(2, *arguments), status=2).stderr.splitlines() if "error:" in line]
    assert len(errors) == 1
    assert name in errors[0]
    assert not Path("out").exists()


def test_a_check_is_told_once() -> None:
    save_scene()
    assert mpirun(*on_ranks(3, "check", "dam.json")).stdout == octosph("check", "dam.json").stdout


def test_an_unstable_run_says_so_once_and_lists_its_frames() -> None:
    box = {"min": [0, 0, 0], "max": [0.2, 0.2, 0.2]}
    piston = {"box": {"min": [-0.1, -0.1, -0.1], "max": [0, 0.3, 0.3]}, "motion": {"velocity": [0.3, 0, 0]}}
    solids = [{"box": box, "container": True}, piston]
    save_scene(spacing=0.02, fluids=[{"box": box}], solids=solids, probes=[], output={"fps": 200, "images": False})
    errors = mpirun(*on_ranks(3, "run", "dam.json", *ON_THE_CPU), status=1).stderr
    assert errors.count("error: ") == errors.count("error: the run became unstable") == 1
    assert Path("out/particles.pvd").read_text().count("<DataSet") == len(list(Path("out").rglob("*.pvtu"))) > 5


def set_number(checkpoint: Path, section: str, value: int) -> None:
    contents = bytearray(checkpoint.read_bytes()[:-4])
    heading = bytes([len(section)]) + section.encode() + struct.pack("<Q", 8)
    struct.pack_into("<d", contents, contents.index(heading) + len(heading), value)
    checkpoint.write_bytes(contents + struct.pack("<I", zlib.crc32(contents)))


@pytest.mark.parametrize("counts", [(1, 2), (3, 1)])
def test_ids_outgrow_32_bits(counts: tuple[int, int]) -> None:
    save_scene(emitters=[TAP], output={"fps": 20, "images": False, "particles": ["vtu", "csv", "bgeo"]})
    run(1)
    before = summary()["particles_end"]
    next_id = 2**32 - 10
    set_number(checkpoints()[-1], "particles.ids", next_id)
    for count, duration in zip(counts, (0.3, 0.4), strict=True):
        run(count, "--resume", f"--set=duration={duration}")
        frame = round(20 * duration)
        added = summary()["particles_end"] - before
        assert added > 10
        expected = [*range(before), *range(next_id, next_id + added)]
        assert table(f"out/particles/frame_{frame:05}.csv")[:, 0].tolist() == expected
        pieces = sorted(Path("out/particles").rglob(f"frame_{frame:05}*.vtu"))
        assert np.concatenate([meshio.read(piece).point_data["id"] for piece in pieces]).tolist() == expected
    octosph("render", "out", "--set=output.width=32", "--set=output.height=32", "--set=output.video=false")


@contextlib.contextmanager
def two_hosts() -> Iterator[list[str]]:
    """Network namespaces with a cable between them. Gives the command that starts ranks on both."""
    names = {"10.213.0.1": f"octosph-{os.getpid()}-1", "10.213.0.2": f"octosph-{os.getpid()}-2"}
    first, second = names.values()
    commands = [f"netns add {first}", f"netns add {second}"]
    commands += [f"link add cable netns {first} type veth peer name cable netns {second}"]
    for address, name in names.items():
        commands += [f"-n {name} address add {address}/24 dev cable"]
        commands += [f"-n {name} link set {device} up" for device in ("cable", "lo")]
    agent = Path("enter").resolve()
    enter = f"ip netns exec {second} unshare --uts sh -c"
    agent.write_text(f'#!/bin/sh\nshift\nexec {enter} "hostname second; $*"\n')
    agent.chmod(0o755)
    try:
        for command in commands:
            subprocess.run(["ip", *command.split()], check=True)
        hosts = ",".join(f"{address}:2" for address in names)
        yield ["ip", "netns", "exec", first, "mpirun", "--host", hosts, "--mca", "plm_rsh_agent", str(agent)]
    finally:
        for name in names.values():
            subprocess.run(["ip", "netns", "delete", name], check=False)


@pytest.mark.skipif("OCTOSPH_NAMESPACES" not in os.environ, reason="set OCTOSPH_NAMESPACES, as root, to make two hosts")
def test_two_hosts_give_what_one_does() -> None:
    save_scene(emitters=[TAP], spacing=0.02, duration=0.3)
    run(4, "-o", "together")
    with two_hosts() as launcher:
        launcher += ["--bind-to", "none"]
        environment = os.environ | ENVIRONMENT
        hosts = subprocess.run([*launcher, "hostname"], env=environment, check=True, capture_output=True, timeout=60)
        assert len(set(hosts.stdout.split())) == 2
        command = on_ranks(4, "run", "dam.json", *ON_THE_CPU)
        subprocess.run([*launcher, *command], env=environment, check=True, timeout=120)
    assert summary()["state_hash"] == summary("together")["state_hash"]
    assert Path("out/probes.csv").read_bytes() == Path("together/probes.csv").read_bytes()
