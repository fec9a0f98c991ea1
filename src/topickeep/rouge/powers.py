"""Powers that are rounded as ROUGE-1.5.5 rounds them."""

import math

import numpy as np
from numpy.typing import NDArray

from topickeep.rouge.counts import Floats


def power(bases: NDArray[np.number], exponent: float) -> Floats:
    """Raise each of a row of numbers to a power with the C library's `pow`, which is what Perl calls.

    NumPy's `**` gives another last digit on some processors. That digit settles ties: between two subsequences,
    between two references, and between rounding a score up and rounding it down.
    """
    if exponent == 1:
        return np.asarray(bases, np.float64)
    return np.array([math.pow(base, exponent) for base in bases.tolist()])
