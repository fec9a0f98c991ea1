"""What every measure counts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Counts(NamedTuple):
    """The units, such as n-grams, of each pair of a summary and one reference. Every array has the shape (pairs,)."""

    hits: Floats  # the units that both texts have
    summary_units: NDArray[np.number]
    reference_units: NDArray[np.number]
    # Whether ROUGE-1.5.5 rounds the recalls before it picks the best reference.
    ranked_as_printed: bool = False
    # In ROUGE-W, a run of k tokens counts as k ** weight units.
    weight: float = 1
    # ROUGE-W weights a reference twice, but ROUGE-1.5.5 picks the best one by its units after the first weighting.
    reference_units_weighted_once: Floats | None = None
