"""How important a term is, without training: how often it is mentioned, and how early."""

import numpy as np
from numpy.typing import NDArray

HALF_PLACE = 10.0  # the sentence of a document in which a mention counts for half
POWER = 1.5  # of a term's summed mentions: what a source repeats matters more than in proportion


def prominence(places: NDArray[np.integer], half_place: float = HALF_PLACE) -> NDArray[np.float64]:
    """What a mention counts for, by its sentence's place in its document."""
    return np.asarray(1 / (1 + places / half_place))
