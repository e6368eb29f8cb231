"""Solids in liquid, against Archimedes and against the conservation of momentum."""

import math

import numpy as np

from validation.harness import GRAVITY, SCENES, WATER_DENSITY, Array, Figure, Harness, Run, largest, vectors
from validation.plots import MEASURED, panels

RADIUS = 0.1
BALL_VOLUME = 4 / 3 * math.pi * RADIUS**3
WIDTH = 0.36
DEPTH = 0.32
GAUGE_PLACES = (0.04, WIDTH - 0.04)


def pool_with_ball(harness: Harness, name: str, height: float, ball: dict[str, object], duration: float) -> Run:
    tank = {"box": {"min": [0, 0, 0], "max": [WIDTH, 1, WIDTH]}, "container": True, "open": ["+y"]}
    ball = {"name": "ball", "sphere": {"center": [WIDTH / 2, height, WIDTH / 2], "radius": RADIUS}, **ball}
    probes: list[dict[str, object]] = [
        {"name": "ball", "position": "ball"},
        {"name": "force", "force": "ball"},
        {"name": "torque", "torque": "ball", "about": [0, 0, 0]},
    ]
    probes += [{"name": f"level{x}_{z}", "elevation": [x, 0, z]} for x in GAUGE_PLACES for z in GAUGE_PLACES]
    return harness.simulate(
        name, SCENES / "pool.json", {"solids": [tank, ball], "probes": probes, "duration": duration}
    )


def submerged_share(run: Run) -> Array:
    level = np.mean([column for name, column in run.probes.items() if name.startswith("level")], axis=0)
    draught = np.clip((level - run.probes["ball_y"]) / RADIUS + 1, 0, 2)
    return np.asarray(draught**2 * (3 - draught) / 4)


def measure_floating(harness: Harness) -> list[Figure]:
    figures = []
    with panels(harness.folder / "floating.png", "Balls of radius 5 spacings, let go half under water") as (panel,):
        for density in (100, 1100) if harness.quick else (100, 250, 500, 900, 1100):
            run = pool_with_ball(harness, f"floating_{density}", DEPTH, {"density": density}, 3 if harness.quick else 8)
            times = run.probes["time"]
            share = submerged_share(run)
            panel.plot(times, share, label=f"{density} kg/m³")
            if density < WATER_DENSITY:
                panel.axhline(density / WATER_DENSITY, **MEASURED)
                error = share[times >= times[-1] / 2].mean() - density / WATER_DENSITY
                figures.append(Figure(f"floating_{density}_share_error", error, 0.05))
            else:
                gap = (run.probes["ball_y"][-1] - RADIUS) / run.scene["spacing"]
                figures.append(Figure(f"floating_{density}_gap_to_floor_spacings", gap, 1))
        panel.set(xlabel="time, s", ylabel="submerged share")
    return figures


def measure_buoyancy(harness: Harness) -> list[Figure]:
    probes = pool_with_ball(harness, "buoyancy", DEPTH / 2, {}, 2 if harness.quick else 4).probes
    buoyancy = WATER_DENSITY * GRAVITY * BALL_VOLUME
    late = probes["time"] >= probes["time"][-1] / 2
    force, torque = probes["force_y"] / buoyancy, probes["torque_z"] / (buoyancy * WIDTH / 2)
    with panels(harness.folder / "buoyancy.png", "A fixed ball under water") as (panel,):
        panel.plot(probes["time"], force, label="force")
        panel.plot(probes["time"], torque, label="torque about the tank's corner")
        panel.set(xlabel="time, s", ylabel="over Archimedes'", ylim=(0.8, 1.2))
    return [
        Figure("buoyancy_force_error", force[late].mean() - 1, 0.05),
        Figure("buoyancy_torque_error", torque[late].mean() - 1, 0.05),
    ]


def measure_momentum(harness: Harness) -> list[Figure]:
    run = harness.simulate("body_momentum", SCENES / "body_momentum.json")
    particle_mass = WATER_DENSITY * run.scene["spacing"] ** 3
    liquid = np.array([particle_mass * vectors(frame, "v").sum(axis=0) for frame in run.frames])
    times = run.probes["time"]
    velocity = np.gradient(vectors(run.probes, "box_"), times, axis=0)
    box = run.scene["solids"][0]["mass"] * velocity[np.searchsorted(times, run.frame_times - times[1] / 2)]
    whole = np.linalg.norm(liquid[0])
    with panels(harness.folder / "body_momentum.png", "A blob strikes a free box, without gravity") as (panel,):
        for label, momentum in ("liquid", liquid), ("box", box), ("both", liquid + box):
            panel.plot(run.frame_times, momentum[:, 0] / whole, label=label)
        panel.set(xlabel="time, s", ylabel="momentum / that at the start")
    return [Figure("body_momentum_error", largest((liquid + box)[-1] - liquid[0]) / float(whole), 0.01)]
