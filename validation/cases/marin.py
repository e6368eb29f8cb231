"""The MARIN dam break against a box (Kleefsman et al. 2005), at up to three spacings."""

import numpy as np

from validation.harness import ROOT, Array, Figure, Harness, Table, root_mean_square
from validation.plots import MEASURED, SIMULATED, panels

HEIGHT_LIMITS = {"H1": 0.07, "H2": 0.035, "H3": 0.045, "H4": 0.035}  # m
PRESSURE_LIMITS = {f"P{n}": 500.0 if n <= 4 else 300.0 for n in range(1, 9)}  # Pa

# Landmarks of the full-rate record.
ARRIVALS = {"H3": 0.218, "H2": 0.368}  # s, when first above 0.02 m
IMPULSES = {"P1": 2884, "P2": 2508, "P3": 2352, "P4": 2015}  # Pa s, from 0.35 to 1 s
PEAKS = {"P1": (9833, 0.415), "P2": (7614, 0.426)}  # Pa of the 21 ms mean, and s

# The limits that differ at one spacing. P4's impulse has none, as two methods converge on the same smaller value.
LIMITS_AT_SPACING = {
    0.02: {"H1_rms_error_m": 0.05, "H2_rms_error_m": 0.033, "H3_rms_error_m": 0.025, "H4_rms_error_m": 0.02},
    0.01: {"P1_peak_error": 0.35, "P2_peak_error": 0.35},
}
P4_IMPULSE_LAST_KNOWN = 0.475

# The coarse box is four particles high, which is too few for these figures to meet their limits.
COARSE_LAST_KNOWN = {
    "P5_mean_error_pa": 375.0,
}

MILLISECOND = 1e-3


def column(series: Table, gauge: str) -> Array:
    return next(values for name, values in series.items() if name.startswith(gauge))


def moving_mean(pressures: Array) -> Array:
    return np.convolve(pressures, np.full(21, 1 / 21), "same")


def landmark_figures(probes: Table) -> list[Figure]:
    times = probes["time"]
    figures = [
        Figure(f"{g}_arrival_error_s", times[np.argmax(probes[g] > 0.02)] - t, 0.05) for g, t in ARRIVALS.items()
    ]
    for sensor, impulse in IMPULSES.items():
        own = probes[sensor][(times >= 0.35) & (times < 1)].sum() * MILLISECOND
        limit, last_known = (None, P4_IMPULSE_LAST_KNOWN) if sensor == "P4" else (0.2, None)
        figures.append(Figure(f"{sensor}_impulse_error", own / impulse - 1, limit, last_known))
    for sensor, (peak, time) in PEAKS.items():
        smooth = moving_mean(probes[sensor])
        figures.append(Figure(f"{sensor}_peak_error", smooth.max() / peak - 1, 0.3))
        figures.append(Figure(f"{sensor}_peak_time_error_s", times[smooth.argmax()] - time, 0.04))
    return figures


def series_figures(probes: Table, heights: Table, pressures: Table) -> list[Figure]:
    def error(series: Table, gauge: str) -> Array:
        return np.asarray(probes[gauge] - np.interp(probes["time"], series["t_s"], column(series, gauge)))

    return [
        *(Figure(f"{g}_rms_error_m", root_mean_square(error(heights, g)), most) for g, most in HEIGHT_LIMITS.items()),
        *(
            Figure(f"{g}_mean_error_pa", np.abs(error(pressures, g)).mean(), most)
            for g, most in PRESSURE_LIMITS.items()
        ),
    ]


def draw(harness: Harness, runs: dict[float, Table], heights: Table | None, pressures: Table | None) -> None:
    gauges = [*HEIGHT_LIMITS, *PRESSURE_LIMITS]
    impact = list(IMPULSES)
    with panels(harness.folder / "marin.png", "MARIN dam break (pressures as 21 ms means)", 4, 4) as axes:
        for index, (gauge, panel) in enumerate(zip(gauges + impact, axes, strict=True)):
            is_height = gauge in HEIGHT_LIMITS
            times = next(iter(runs.values()))["time"]
            curves = [(f"spacing {spacing}", probes[gauge], SIMULATED) for spacing, probes in runs.items()]
            if series := heights if is_height else pressures:
                curves.append(("Kleefsman et al.", np.interp(times, series["t_s"], column(series, gauge)), MEASURED))
            for label, values, style in curves:
                panel.plot(times, values if is_height else moving_mean(values) / 1000, label=label, **style)
            panel.set(title=f"{gauge}, {'m' if is_height else 'kPa'}")
            if index >= len(gauges):
                panel.set(xlim=(0.35, 1), xlabel="time, s")


def measure(harness: Harness) -> list[Figure]:
    spacings = [0.04 if harness.quick else 0.02]
    if harness.includes_gpu_runs("MARIN at the spacings 0.01 and 0.005"):
        spacings += [0.01, 0.005]
    heights, pressures = (harness.series(f"kleefsman2005_{kind}.csv") for kind in ("heights", "pressures"))

    runs = {}
    figures = []
    for spacing in spacings:
        changes = {"spacing": spacing, "output": {"probe_rate": 1 / MILLISECOND}}
        probes = runs[spacing] = harness.simulate(f"marin_{spacing}", ROOT / "examples/marin.json", changes).probes
        own = landmark_figures(probes) + (series_figures(probes, heights, pressures) if heights and pressures else [])
        for figure in own:
            name = f"marin_{spacing * 1000:g}mm_{figure.name}"
            limit = LIMITS_AT_SPACING.get(spacing, {}).get(figure.name, figure.limit)
            last_known = (COARSE_LAST_KNOWN if harness.quick else {}).get(figure.name, figure.last_known)
            figures.append(Figure(name, float(figure.value), limit, last_known))
    draw(harness, runs, heights, pressures)
    return figures
