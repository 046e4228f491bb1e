"""The one check that every pattern passes on its way to a model."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]


def as_points(points: ArrayLike) -> Points:
    """Return an (n, 2) float copy of `points`, or raise ValueError with the cause."""
    try:
        if np.iscomplexobj(points):
            raise TypeError("complex numbers are not coordinates")
        array = np.array(points, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"points must be rows of two numbers, x and y: {error}") from None
    if array.size == 0:
        raise ValueError("points must hold at least one dot")
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(f"points must have shape (n, 2), not {array.shape}")
    finite = np.isfinite(array).all(axis=1)
    if not finite.all():
        raise ValueError(f"dot {int(finite.argmin())} has a coordinate that is not finite")
    return array
