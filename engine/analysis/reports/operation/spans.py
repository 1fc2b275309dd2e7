"""Spans of time, as (n, 2) arrays of start and end in seconds."""

import numpy as np
from numpy.typing import ArrayLike

from engine.samples import Array


def joined(spans: ArrayLike, within_s: float = 0.0) -> Array:
    """In order, with those that overlap or nearly touch made one."""
    pairs = np.reshape(spans, (-1, 2)).astype(float)
    start, end = pairs[np.argsort(pairs[:, 0], kind="stable")].T
    end = np.maximum.accumulate(end)
    apart = start[1:] > end[:-1] + within_s
    return np.c_[np.r_[start[:1], start[1:][apart]], np.r_[end[:-1][apart], end[-1:]]]


def without(spans: Array, others: Array) -> Array:
    """Each must be in order, with no overlap."""
    edges = np.union1d(spans, others)
    pieces = np.c_[edges[:-1], edges[1:]]
    return joined(pieces[holds(spans, pieces[:, 0]) & ~holds(others, pieces[:, 0])])


def within(spans: Array, others: Array) -> Array:
    return without(spans, without(spans, others))


def holds(spans: Array, moments: ArrayLike) -> Array:
    """A span holds its start, but not its end."""
    return np.asarray(np.searchsorted(spans.ravel(), np.asarray(moments), "right") % 2 == 1)


def total(spans: Array) -> float:
    return float(np.diff(spans).sum())
