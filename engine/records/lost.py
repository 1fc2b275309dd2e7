"""What loggers and trackers write in place of a sample that they do not have."""

import numpy as np

from engine.samples import Array

NO_DATA_CODES = (999, 999.25, 999.9, 999.99, 999.999, 9999, 9999.9, 9999.99, 9999.999, 99_999, 999_999)  # of any sign
HUGE = 1e20  # as is the largest number of some type
FAR = 10  # usual steps from row to row


def no_data_code(values: Array) -> float | None:
    """One that lies further from the other values than they spread: a tracked point may well pass -999 mm."""
    for extreme in (float(np.fmin.reduce(values)), float(np.fmax.reduce(values))):
        is_code = abs(extreme) in NO_DATA_CODES or HUGE <= abs(extreme) < np.inf
        rest = values[np.isfinite(values) & (values != extreme)] if is_code else values[:0]
        if len(rest) and np.abs(rest - extreme).min() > np.ptp(rest):
            return extreme
    return None


def lost_frames(position: list[Array]) -> Array:
    """The rows in which x, y and z are all exactly zero, if the body never comes near there otherwise."""
    zeros = np.flatnonzero((position[0] == 0) & (position[1] == 0) & (position[2] == 0))
    if not len(zeros):
        return zeros
    seen = np.delete(np.column_stack(position), zeros, axis=0)
    seen = seen[np.isfinite(seen).all(axis=1)]
    steps = np.linalg.norm(np.diff(seen, axis=0), axis=1)
    is_far = steps.any() and np.linalg.norm(seen, axis=1).min() > FAR * np.median(steps[steps > 0])
    return zeros if is_far else zeros[:0]
