"""The 95% interval of a mean."""

import math

import numpy as np
from numpy.typing import NDArray


def half_width(observations: NDArray[np.floating]) -> float:
    """Student's half-width for the mean of two or more independent observations."""
    from scipy.special import stdtrit

    count = len(observations)
    return float(stdtrit(count - 1, 0.975) * observations.std(ddof=1) / math.sqrt(count))
