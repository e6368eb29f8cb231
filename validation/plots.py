"""One look for every case's plot."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

MEASURED: dict[str, Any] = {"color": "black", "linewidth": 1}
SIMULATED: dict[str, Any] = {"linewidth": 0.8}
MARKS: dict[str, Any] = {"color": "black", "linestyle": "none", "marker": "o", "fillstyle": "none"}


@contextmanager
def panels(file: Path, title: str, rows: int = 1, columns: int = 1) -> Iterator[list[Axes]]:
    """Gives the panels row by row, and saves the plot with a legend in the first."""
    figure = Figure(figsize=(min(5.5 * columns, 12), 1.2 + 2.4 * rows), layout="constrained")
    figure.suptitle(title)
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    yield axes
    for panel in axes:
        panel.grid(alpha=0.3)
    axes[0].legend(fontsize="small")
    figure.savefig(file, dpi=80)
