"""Running sums for least squares, which forget slowly."""

import numpy as np

from engine.samples import Array
from engine.state import Arrays

SUMS = ("count", "xx", "xy", "yy")
MEMORY_S = 10800.0
LONGEST_BATCH_S = 600.0  # a hole in the data forgets no more than this


def add_to_sums(old: Arrays, x: Array, y: Array, origins: Array, memory_s: float = MEMORY_S) -> Arrays:
    """Add (groups, rows, features) and (groups, rows, outputs), made at `origins`, to means and centred products."""
    rows, keep = x.shape[1], np.exp(-min(np.ptp(origins), LONGEST_BATCH_S) / memory_s)
    x_mean, y_mean = x.mean(axis=1, keepdims=True), y.mean(axis=1, keepdims=True)
    x, y = x - x_mean, y - y_mean
    count = rows + (keep * old["count"] if old else 0.0)
    if old:
        x_shift, y_shift = old["x_mean"] - x_mean, old["y_mean"] - y_mean
        share = 1 - rows / count
        weight = np.sqrt(rows * share)  # the shift between the two means acts as one more row
        x, y = np.concatenate([x, weight * x_shift], axis=1), np.concatenate([y, weight * y_shift], axis=1)
        x_mean, y_mean = x_mean + share * x_shift, y_mean + share * y_shift
    products = {"xx": x.transpose(0, 2, 1) @ x, "xy": x.transpose(0, 2, 1) @ y, "yy": np.square(y).sum(axis=1)}
    if old:
        products = {key: value + keep * old[key] for key, value in products.items()}
    return {"count": np.array(count), "x_mean": x_mean, "y_mean": y_mean, **products}
