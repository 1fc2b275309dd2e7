"""Give each column its time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.records.choices import ImportChoices, Unsettled
from engine.records.clocks import EPOCH_S, period_of
from engine.records.dates import DAY_S, seconds_of_digits
from engine.records.names import shared_groups, time_rank, words
from engine.records.raw import RARE, Column, RawTable, even_time, find_column, with_more
from engine.records.record import listed
from engine.records.units import unit_of
from engine.samples import Array

Timed = tuple[Array, Array | slice]  # seconds, and the rows that have them


def timed_columns(table: RawTable, choices: ImportChoices, remarks: list[str]) -> list[Column]:
    """All but the time itself. A column for which there is none is left as it is."""
    clocks = _clocks(table, choices)
    columns = [column for column in table.columns if column not in clocks]
    rate_hz, repeated = choices.rate_hz or table.rate_hz, _repeated_clocks(table, clocks)
    sharing: dict[Column | int, list[Column]] = {}  # by their clock; with none, by their length
    for column in columns:
        fitting = [clock for clock in clocks if len(clock.values) == len(column.values)]
        clock = repeated.get(column) or max(fitting, key=lambda it: shared_groups(it.name, column.name), default=None)
        if clock is not None and (column.time is None or choices.time_column):
            sharing.setdefault(clock, []).append(column)
        elif column.time is None and rate_hz:
            sharing.setdefault(len(column.values), []).append(column)
    timed: dict[Column, Column] = {}
    for key, own in sharing.items():
        time, rows = (
            _read_clock(key, own, table, choices, remarks)
            if isinstance(key, Column)
            else _counted(own, table, rate_hz or 1)
        )
        timed |= {column: replace(column, time=time, values=column.values[rows]) for column in own}

    used = [key for key in sharing if isinstance(key, Column)]
    if choices.rate_hz and len(used) == len(sharing):
        named = f", {used[0].name}" if used else ""
        remarks.append(f"the stated sample rate is not used, as the file has its own time{named}")
    if used and (spare := [each.name for each in clocks if each not in used and each.name.lower() != "date"]):
        remarks.append(f"the time is {used[0].name}, not {listed(spare)}; --time-column says otherwise")
    return [timed.get(column, column) for column in columns]


def _clocks(table: RawTable, choices: ImportChoices) -> list[Column]:
    """The likeliest first."""
    if choices.time_column:
        return [find_column(table.columns, choices.time_column, "--time-column")]
    clocks = [column for column in table.columns if time_rank(column.name) is not None and _may_be_time(column)]
    if [column.name.lower() for column in clocks].count("time_s") > 1:
        raise InputError("two columns are named time_s")
    return sorted(clocks, key=lambda each: (each.name.lower() != "time_s", bool(each.fault), time_rank(each.name)))


def _may_be_time(column: Column) -> bool:
    unit = unit_of(column.unit)
    return column.name.lower() != "t" or not column.unit or (unit is not None and unit.kind == "time")


def _repeated_clocks(table: RawTable, clocks: list[Column]) -> dict[Column, Column]:
    """In a table laid out as Time 1, Heave, Time 2, Roll, each column has the time to its left."""

    def stem(column: Column) -> list[str]:
        return [word for word in words(column.name) if not word.isdigit()]

    repeated, clock, follows_time = {}, None, False
    for column in table.columns if len(table.lines) and len(clocks) > 1 else ():
        if column in clocks and stem(column) == stem(clocks[0]) and not follows_time:
            clock = column
        elif clock:
            repeated[column] = clock
        follows_time = column is clock
    return repeated


def _filled(columns: Sequence[Column]) -> Array:
    return np.any([np.isfinite(column.values) for column in columns], axis=0)


def _counted(columns: Sequence[Column], table: RawTable, rate_hz: float) -> Timed:
    """A damaged line, or one of empty cells, still takes its turn. A blank line or a comment does not."""
    if not len(table.lines):
        return even_time(0, 1 / rate_hz, len(columns[0].values)), slice(None)
    lines = table.lines[: np.flatnonzero(_filled(columns)).max(initial=0) + 1]
    rows = np.flatnonzero(~np.isin(lines, table.blank_lines))
    turns = lines[rows] - np.searchsorted(table.blank_lines, lines[rows])
    return (turns - turns[:1]) / rate_hz, rows


def _read_clock(
    clock: Column, columns: Sequence[Column], table: RawTable, choices: ImportChoices, remarks: list[str]
) -> Timed:
    if clock.fault:
        raise InputError(clock.fault)
    time, what = clock.values, "line" if len(table.lines) else "row"
    for date in table.columns if clock.is_time_of_day else ():
        if date.name.lower() == "date" and date.unit == "s" and not date.fault and np.isfinite(date.values).all():
            time = date.values + clock.values % DAY_S
    lines = table.lines if len(table.lines) else np.arange(len(time)) + 1
    rows: Array | slice = slice(None)
    if not (known := np.isfinite(time)).all():
        if len(untimed := lines[~known & _filled(columns)]):
            fault = f"{what} {untimed[0]} has motions but no {clock.name}"
            if len(untimed) > RARE * len(time):
                raise InputError(fault)
            remarks.append(with_more(f"{fault}, and is left out", len(untimed)))
        time, lines, rows = time[known], lines[known], known
    if not len(time):
        raise InputError("there are no rows under the header")
    time = _in_seconds(clock, time, choices, remarks)
    for row in np.flatnonzero(time[1:] <= time[:-1])[:1]:
        fault = "stands still" if time[row + 1] == time[row] else "runs backwards"
        raise InputError(f"{what} {lines[row + 1]}: time {fault}, from {time[row]:.12g} s to {time[row + 1]:.12g} s")
    return time, rows


def _in_seconds(clock: Column, time: Array, choices: ImportChoices, remarks: list[str]) -> Array:
    """With no unit, an epoch number's size gives it away; anything else is in seconds."""
    for stated in (clock.unit, choices.time_unit):
        if stated and (unit := unit_of(stated)) and unit.kind == "time":
            if choices.time_unit not in (None, unit.name):
                remarks.append(f"--time-unit {choices.time_unit} is not used, as {clock.name} states its own unit")
            return time * unit.factor
    if clock.unit.lower() not in ("", "-", "utc", "unix", "epoch"):
        raise Unsettled(f"{clock.name} is in {clock.unit!r}, which is no unit of time; give --time-unit")
    if 30_000 < (first := abs(time[0])) < 80_000 and 0 < period_of(time) < 1e-3:
        raise Unsettled(f"{clock.name} looks like a spreadsheet's count of days; give --time-unit day, or s")
    if (seconds := seconds_of_digits(time)) is not None:
        remarks.append(f"{clock.name} is taken as a time of day, hhmmss; --time-unit says otherwise")
        return seconds
    if first < EPOCH_S:
        remarks.append(f"{clock.name} states no unit, and is taken as seconds; --time-unit says otherwise")
    return time * next((factor for factor in (1e-9, 1e-6, 1e-3) if first * factor > EPOCH_S), 1.0)
