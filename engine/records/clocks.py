"""Bring columns on different clocks together."""

import numpy as np

from engine.errors import InputError
from engine.records.choices import ImportChoices
from engine.samples import Array, wrap_degrees

EPOCH_S = 1e8  # a time beyond this counts from 1970, or the like
SAME_TIME_S = 1e-6
LONGEST_HOLE = 1.5  # of a column's periods: nothing is interpolated across more


def period_of(time: Array) -> float:
    return float(np.median(np.diff(time[:100]))) if len(time) > 1 else 0.0


def since(time: Array, start_s: float) -> Array:
    """Seconds since 1970 are good to a microsecond, and no better."""
    return (time - start_s).round(6) if abs(start_s) > EPOCH_S else time - start_s


def common_time(clocks: list[Array], choices: ImportChoices) -> Array:
    """The chosen part of the slowest clock, where all have data: so no sample is invented between two others."""
    clocks = list({id(clock): clock for clock in clocks}.values())
    time = max(clocks, key=lambda clock: float(f"{period_of(clock):.3g}"))
    first_s, last_s = max(clock[0] for clock in clocks), min(clock[-1] for clock in clocks)
    if not all(np.isfinite(clock[[0, -1]]).all() and (clock[1:] > clock[:-1]).all() for clock in clocks):
        raise InputError("its time does not rise")
    if not len(time := _between(time, first_s, last_s)):
        raise InputError("the motions share no time; if two files' clocks differ, set second_delay_s in the choices")
    part = _between(time, time[0] + (choices.start_s or 0), time[0] + (choices.end_s or np.inf))
    if not len(part):
        raise InputError(f"--part holds no row; the file is {time[-1] - time[0]:g} s long")
    return part


def _between(time: Array, first_s: float, last_s: float) -> Array:
    start, end = np.searchsorted(time, first_s - SAME_TIME_S), np.searchsorted(time, last_s + SAME_TIME_S, "right")
    return time if end - start == len(time) else time[start:end]


def resampled(own: Array, values: Array, time: Array, is_angle: bool) -> Array:
    """Interpolated, and the short way round for degrees; NaN in a hole, and beyond the ends."""
    if own is time:
        return values
    after = np.searchsorted(own, time - SAME_TIME_S).clip(0, len(own) - 1)
    before = np.where(own[after] - time <= SAME_TIME_S, after, np.maximum(after - 1, 0))
    span, step = own[after] - own[before], values[after] - values[before]
    share = np.divide(time - own[before], span, out=np.zeros(len(time)), where=span > 0)
    result = values[before] + share * (wrap_degrees(step) if is_angle else step)
    outside = (time < own[0] - SAME_TIME_S) | (time > own[-1] + SAME_TIME_S)
    return np.where(outside | (span > LONGEST_HOLE * period_of(own)), np.nan, result)
