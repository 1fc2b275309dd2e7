"""Give each column its time, and bring columns on different clocks together."""

from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.records.choices import ImportChoices, Unsettled
from engine.records.dates import DAY_S
from engine.records.names import shared_groups, time_rank
from engine.records.raw import RARE, Column, RawTable, even_time, find_column
from engine.records.units import unit_of
from engine.samples import Array, wrap_degrees

EPOCH_S = 1e8  # a time beyond this counts from 1970, or the like
SAME_TIME_S = 1e-6
LONGEST_HOLE = 1.5  # of a column's periods: nothing is interpolated across more


def timed_columns(table: RawTable, choices: ImportChoices, remarks: list[str]) -> list[Column]:
    """All but the time itself. A column for which there is none is left as it is."""
    if choices.time_column:
        clocks = [find_column(table.columns, choices.time_column, "--time-column")]
    else:
        clocks = [column for column in table.columns if time_rank(column.name) is not None and _may_be_time(column)]
        clocks.sort(key=lambda column: (bool(column.fault), time_rank(column.name)))
        if [column.name.lower() for column in clocks].count("time_s") > 1:
            raise InputError("two columns are named time_s")
    if clocks and choices.rate_hz:
        remarks.append(f"the stated sample rate is not used, as the file has its own time, {clocks[0].name}")
    rate_hz = choices.rate_hz or table.rate_hz
    read: dict[Column | int, tuple[Array, Array | slice]] = {}
    columns = []
    for column in (column for column in table.columns if column not in clocks):
        count = len(column.values)
        fitting = [clock for clock in clocks if len(clock.values) == count]
        clock = max(fitting, key=lambda each: shared_groups(each.name, column.name), default=None)
        if clock is not None and (column.time is None or choices.time_column):
            if clock not in read:
                read[clock] = _read_clock(clock, table, choices, remarks)
            time, rows = read[clock]
            column = replace(column, time=time, values=column.values[rows])
        elif column.time is None and rate_hz:
            if count not in read:
                read[count] = _counted(table, count, rate_hz)
            time, rows = read[count]
            column = replace(column, time=time, values=column.values[rows])
        columns.append(column)
    return columns


def _may_be_time(column: Column) -> bool:
    unit = unit_of(column.unit)
    return column.name.lower() != "t" or not column.unit or (unit is not None and unit.kind == "time")


def _filled(table: RawTable, count: int) -> Array:
    return np.any([np.isfinite(column.values) for column in table.columns if len(column.values) == count], axis=0)


def _counted(table: RawTable, count: int, rate_hz: float) -> tuple[Array, Array | slice]:
    """An empty or damaged line still takes its turn."""
    if not len(table.lines):
        return even_time(0, 1 / rate_hz, count), slice(None)
    rows = slice(np.flatnonzero(_filled(table, count)).max(initial=0) + 1)
    return (table.lines[rows] - table.lines[0]) / rate_hz, rows


def _read_clock(
    clock: Column, table: RawTable, choices: ImportChoices, remarks: list[str]
) -> tuple[Array, Array | slice]:
    """Its seconds, and the rows that have them."""
    if clock.fault:
        raise InputError(clock.fault)
    time, what = clock.values, "line" if len(table.lines) else "row"
    for date in table.columns if clock.is_time_of_day else ():
        if date.name.lower() == "date" and date.unit == "s" and not date.fault and np.isfinite(date.values).all():
            time = date.values + clock.values % DAY_S
    lines = table.lines if len(table.lines) else np.arange(len(time)) + 1
    rows: Array | slice = slice(None)
    if not (known := np.isfinite(time)).all():
        if len(untimed := lines[~known & _filled(table, len(time))]):
            fault = f"{what} {untimed[0]} has motions but no {clock.name}"
            if len(untimed) > RARE * len(time):
                raise InputError(fault)
            remarks.append(f"{fault}, and is left out" + f", with {len(untimed) - 1:,} more such" * (len(untimed) > 1))
        time, lines, rows = time[known], lines[known], known
    if not len(time):
        raise InputError("there are no rows under the header")
    time = time * _seconds_in(clock, time, choices, remarks)
    for row in np.flatnonzero(time[1:] <= time[:-1])[:1]:
        fault = "stands still" if time[row + 1] == time[row] else "runs backwards"
        raise InputError(f"{what} {lines[row + 1]}: time {fault}, from {time[row]:.12g} s to {time[row + 1]:.12g} s")
    return time, rows


def _seconds_in(clock: Column, time: Array, choices: ImportChoices, remarks: list[str]) -> float:
    """With no unit, an epoch number's size gives it away; anything else is in seconds."""
    for stated in (clock.unit, choices.time_unit):
        if stated and (unit := unit_of(stated)) and unit.kind == "time":
            return unit.factor
    if clock.unit.lower() not in ("", "-", "utc", "unix", "epoch"):
        raise Unsettled(f"{clock.name} is in {clock.unit!r}, which is no unit of time; give --time-unit")
    if 30_000 < (first := abs(time[0])) < 80_000 and 0 < period_of(time) < 1e-3:
        raise Unsettled(f"{clock.name} looks like a spreadsheet's count of days; give --time-unit day, or s")
    if first < EPOCH_S:
        remarks.append(f"{clock.name} states no unit, and is taken as seconds; --time-unit says otherwise")
    return next((factor for factor in (1e-9, 1e-6, 1e-3) if first * factor > EPOCH_S), 1.0)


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
