"""Dates and times of day, as seconds."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from engine.samples import Array

DAY_S = 86_400.0
TIME_OF_DAY = re.compile(r"\d+:\d\d:\d\d([.,]\d*)?")


def epoch_seconds(moments: Array) -> Array:
    return (moments - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def seconds_of(text: "pd.Series[str]", remarks: list[str]) -> Array | None:
    """Since 1970, or since the first midnight. None if the column holds no times."""
    first = "".join(text.dropna().iloc[:1])
    if len(first) > 60 or not re.search(r"\d:\d\d|^\d{1,4}([-/.])\d\d?\1\d+$", first):
        return None
    text = text.str.replace(",", ".") if re.search(r":\d\d,\d", first) else text
    first = "".join(text.dropna().iloc[:1])
    if TIME_OF_DAY.fullmatch(first):
        seconds = pd.to_timedelta(text, errors="coerce").dt.total_seconds().to_numpy(float, copy=True)
        known = np.isfinite(seconds)
        seconds[known] = _past_midnight(seconds[known])
        return seconds
    if re.match(r"\d{4}[-/]\d\d[-/]\d\d([T ][-+:.\dZ]+( UTC)?)?$", first):
        return _parsed(text.str.removesuffix(" UTC"), "ISO8601")
    return _day_or_month_first(text, first, remarks)


def seconds_of_digits(time: Array) -> Array | None:
    """Of numbers such as 105959.5, perhaps after a date's digits. None unless they leap by 40 as a minute ends."""
    hours, minutes, seconds = time // 10_000 % 100, time // 100 % 100, time % 100
    if time.min() < 0 or hours.max() > 23 or minutes.max() > 59 or seconds.max() >= 60:
        return None
    result = _past_midnight(3600 * hours + 60 * minutes + seconds)
    steps, ends_minute = np.diff(result), np.diff(minutes) != 0
    if not 0 < ends_minute.sum() < len(steps):
        return None
    return result if 0 < np.median(steps[ends_minute]) < 2 * np.median(steps[~ends_minute]) else None


def _past_midnight(seconds: Array) -> Array:
    return seconds + DAY_S * np.cumsum(np.diff(seconds, prepend=0) < -DAY_S / 2)


def _day_or_month_first(text: "pd.Series[str]", first: str, remarks: list[str]) -> Array | None:
    """Only the time from row to row matters, so the order matters only if the record passes midnight."""
    plain = re.sub(r"(?<=:\d\d)\.\d+| [AP]M$", "", first)
    with warnings.catch_warnings(action="ignore"):
        layouts = {guess_datetime_format(plain, dayfirst=day_first) or "" for day_first in (True, False)} - {""}
    if first.endswith((" AM", " PM")):
        layouts = {layout.replace("%H", "%I") + " %p" for layout in layouts}
    readings = [  # a fraction of zero is often left out
        np.fmax(_parsed(text, layout), _parsed(text, layout.replace("%S", "%S.%f"))) for layout in sorted(layouts)
    ]
    readings = [seconds for seconds in readings if np.isfinite(seconds).any()]
    ranks = [(int(np.isnan(seconds).sum()), round(np.nanmax(seconds) - np.nanmin(seconds), 3)) for seconds in readings]
    if len(set(ranks)) == 2 and ranks[0][0] == ranks[1][0]:
        remarks.append(f"dates like {first[:10]} may have the day or the month first; the shorter record is taken")
    return readings[ranks.index(min(ranks))] if readings else None


def _parsed(text: "pd.Series[str]", layout: str) -> Array:
    moments = pd.to_datetime(text, format=layout, errors="coerce", utc=True)
    return epoch_seconds(moments.dt.tz_localize(None).to_numpy())
