"""Delimited text, with the columns that the site names."""

from functools import lru_cache

from engine.readings import Quantity, Telegram
from engine.site.columns import parse_column
from engine.site.feeds import Feed
from engine.telegrams.values import (
    NAN,
    Context,
    Rejected,
    Seen,
    basin_heading,
    known,
    number,
    reading,
    set_time,
    within,
    written,
)

MEASURES = (
    (Quantity.PLACE, ("x", "y")),
    (Quantity.LEVEL, ("z",)),
    (Quantity.ATTITUDE, ("roll", "pitch")),
    (Quantity.HEADING, ("heading",)),
    (Quantity.HEAVE, ("heave",)),
    (Quantity.WAVE, ("wave",)),
    (Quantity.RANGE, ("range", "bearing")),
)
LONGEST_TIME_S = 1e12

_column = lru_cache(maxsize=1024)(parse_column)


def parse(telegram: Telegram, context: Context) -> None:
    feed = context.feed
    cells = telegram.raw.split(None if feed.delimiter == " " else feed.delimiter)
    if len(cells) == len(feed.columns) + 1 and not cells[-1].strip():
        cells.pop()
    if len(cells) != len(feed.columns):
        raise Rejected(f"not the {len(feed.columns)} columns that the site names")
    vessels: dict[str, dict[str, float]] = {}
    for name, cell in zip(feed.columns, cells, strict=True):
        if column := _column(name):
            value = number(cell.strip().replace(",", "."))
            value = NAN if value == feed.missing_value else value * column.factor
            vessels.setdefault(column.vessel, {})[column.measure] = value
    for vessel, values in vessels.items():
        if "yaw" in values:
            values["heading"] = basin_heading(values["yaw"])
        elif "heading" in values:
            values["heading"] %= 360
        telegram.readings += [
            reading(quantity, tuple(values.get(measure, NAN) for measure in measures))._replace(vessel=vessel)
            for quantity, measures in MEASURES
            if measures[0] in values
        ]
    own = vessels.get("", {})
    telegram.counter_s = within(own.get("time", NAN), -LONGEST_TIME_S, LONGEST_TIME_S)
    set_time(telegram, within(own.get("utc", NAN), 0, LONGEST_TIME_S), context.received_s)


def write(feed: Feed, seen: Seen) -> bytes:
    cells, has_measurement = [], False
    for column in map(_column, feed.columns):
        value = getattr(seen[column.vessel], column.measure) / column.factor if column else 0.0
        has_measurement |= bool(column and column.measure not in ("time", "utc") and known(value))
        cells.append(written(value, 7) or "NaN")
    return (feed.delimiter.join(cells) + "\r\n").encode() if has_measurement else b""
