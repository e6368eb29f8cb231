"""The lid-driven cavity at Re 100, against Ghia, Ghia and Shin (1982)."""

import numpy as np

from validation.harness import SCENES, Array, Figure, Harness, Table, root_mean_square
from validation.plots import MARKS, panels

LANDMARK_U = {"y_m": np.array([0.1719, 0.4531, 0.8516]), "u_Re100_m_per_s": np.array([-0.10150, -0.21090, 0.23151])}
LANDMARK_V = {"x_m": np.array([0.2344, 0.5, 0.8047]), "v_Re100_m_per_s": np.array([0.17527, 0.05454, -0.24533])}
LINE = np.linspace(0, 1, 101)

# In spacings. The middle of a lattice's cell is 0.87 from a particle, and a missing particle leaves 1 or more.
WIDEST_GAP = 1.25


def widest_gap(frame: Table, spacing: float, width: float) -> float:
    """How far a point in the middle plane can be from every particle, in spacings."""
    grid = np.arange(spacing / 2, 1, spacing / 2)
    widest = 0.0
    for x in grid:
        near = np.abs(frame["x"] - x) < 4 * spacing
        squared = (frame["x"][near] - x) ** 2 + (frame["z"][near] - width / 2) ** 2
        widest = max(widest, (squared + (frame["y"][near] - grid[:, None]) ** 2).min(axis=1).max())
    return float(np.sqrt(widest) / spacing)


def measure(harness: Harness) -> list[Figure]:
    spacing = 1 / (32 if harness.quick else 50)  # The error grows with the spacing, and reaches its limit at 1/25.
    width = 5 * spacing
    probes = [{"name": f"u{s}", "velocity": [0.5, s, width / 2]} for s in LINE]
    probes += [{"name": f"v{s}", "velocity": [s, 0.5, width / 2]} for s in LINE]
    changes = {
        "spacing": spacing,
        "periodic": {"z": [0, width]},
        "fluids": [{"box": {"min": [0, 0, 0], "max": [1, 1, width]}}],
        "probes": probes,
    }
    run = harness.simulate("cavity", SCENES / "cavity.json", changes)
    steady = run.probes["time"] >= 0.8 * run.scene["duration"]

    def profile(component: str, axis: str) -> Array:
        return np.array([run.probes[f"{component}{s}_{axis}"][steady].mean() for s in LINE])

    references = (
        ("u", "x", "y", harness.series("ghia1982_u_vertical_centreline.csv") or LANDMARK_U),
        ("v", "y", "x", harness.series("ghia1982_v_horizontal_centreline.csv") or LANDMARK_V),
    )
    figures = []
    last = run.frames[-1]
    with panels(harness.folder / "cavity.png", "Lid-driven cavity, Re 100", columns=3) as axes:
        for (component, axis, along, series), panel in zip(references, axes, strict=False):
            places, expected = series[f"{along}_m"], series[f"{component}_Re100_m_per_s"]
            speeds = profile(component, axis)
            error = root_mean_square(np.interp(places, LINE, speeds) - expected)
            figures.append(Figure(f"cavity_{component}_rms_error", error, 0.03))
            panel.plot(places, expected, label="Ghia et al. (1982)", **MARKS)
            panel.plot(LINE, speeds, label="OctoSPH")
            panel.set(xlabel=f"{along}, m", ylabel=f"{component} on the centre line, m/s")
        axes[2].scatter(last["x"], last["y"], 3, last["pressure"], cmap="coolwarm", vmin=-150, vmax=150)
        axes[2].set(title="pressure, ±150 Pa", aspect=1)
    gap = max(widest_gap(frame, spacing, width) for frame in run.frames)
    return [
        *figures,
        Figure("cavity_widest_gap_spacings", gap, WIDEST_GAP),
        Figure("cavity_mean_pressure_pa", float(last["pressure"].mean()), 0.01),
    ]
