"""Each case simulates its scenes, draws a plot and returns its figures."""

from collections.abc import Callable

from validation.cases import (
    capillary_rise,
    cavity,
    column_collapse,
    drops,
    marin,
    poiseuille,
    spinning_blob,
    standing_wave,
    still_water,
)
from validation.harness import Figure, Harness

CASES: dict[str, Callable[[Harness], list[Figure]]] = {
    "still_water": still_water.measure,
    "poiseuille": poiseuille.measure,
    "spinning_blob": spinning_blob.measure,
    "column_collapse": column_collapse.measure,
    "scaling": column_collapse.measure_scaling,
    "standing_wave": standing_wave.measure,
    "cavity": cavity.measure,
    "free_drops": drops.measure_free,
    "resting_drops": drops.measure_resting,
    "capillary_rise": capillary_rise.measure,
    "marin": marin.measure,
}
