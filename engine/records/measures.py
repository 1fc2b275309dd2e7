"""A column in metres or degrees, and what it reads at rest."""

from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.records.choices import ImportChoices, Unsettled
from engine.records.lost import lost_frames, no_data_code
from engine.records.mapping import Found, all_clean
from engine.records.raw import Column
from engine.records.record import listed
from engine.records.source import Reader, faults_of, file_paths, read_source
from engine.records.units import UNITS, kind_of, unit_of
from engine.samples import CARRIER, DOFS, FLNG, WAVE, Array

STILL_M = 0.1


def factor_of(channel: str, column: Column, choices: ImportChoices) -> float:
    """To metres or degrees, with the chosen sign. No unit is ever guessed."""
    choice, kind = choices.channel(channel), kind_of(channel)
    for stated in (choice.unit, column.unit, choices.length_unit if kind == "length" else choices.angle_unit):
        if stated and (unit := unit_of(stated)) and unit.kind == kind:
            return -unit.factor if choice.flip else unit.factor
    fault = f"is in {column.unit!r}, which is no unit of {kind}" if column.unit else "states no unit"
    raise Unsettled(f"{column.label} {fault}; give --{kind}-unit, one of {', '.join(UNITS[kind])}")


def measured(found: Found, choices: ImportChoices, remarks: list[str]) -> dict[str, Array]:
    """In metres and degrees. Unless the table is clean, what stands for a lost sample is missing."""
    series, is_foreign = {}, not all_clean(found)
    for channel, column in found.items():
        if column.fault:
            raise InputError(column.fault)
        factor, values = factor_of(channel, column, choices), without_infinities(column.values)
        if is_foreign and len(values) and (code := no_data_code(values)) is not None:
            remarks.append(f"{column.label}: {code:g} is taken as missing, in {(values == code).sum():,} of its rows")
            values = np.where(values == code, np.nan, values)
        series[channel] = values if factor == 1 else values * factor
    for body in (FLNG, CARRIER, DOFS) if is_foreign else ():
        if not set(body[:3]) <= set(series):
            continue
        first = found[body[0]]
        together = [name for name in body if name in series and found[name].time is first.time]
        if together[:3] == list(body[:3]) and len(lost := lost_frames([series[name] for name in body[:3]])):
            remarks.append(
                f"{first.label}: the body is taken as lost where it is at 0, 0, 0, in {len(lost):,} of its rows"
            )
            for name in together:
                series[name] = series[name].copy()
                series[name][lost] = np.nan
    return series


def without_infinities(values: Array) -> Array:
    return np.where(infinite, np.nan, values) if (infinite := np.isinf(values)).any() else values


def still_water(
    path: Path, needed: list[str], choices: ImportChoices, read: Reader, remarks: list[str]
) -> dict[str, float]:
    """The mean of each of these channels in the still-water record. It need not have the wave."""
    if choices.zero_file is None:
        return {}
    own = choices.model_copy(update={"second_file": choices.second_zero_file, "time_column": None})
    records = {each.resolve() for each in file_paths(path, choices)}
    if any(each.resolve() in records for each in file_paths(choices.zero_file, own)):
        raise InputError(f"{path}: --zero must be a still-water record; a record's own mean is not its place at rest")
    source, means, moving = read_source(choices.zero_file, own, read), {}, []
    told = list(source.remarks)
    with faults_of(choices.zero_file):
        series = measured({name: each for name, each in source.found.items() if name in needed}, choices, told)
        for channel in needed:
            values = series.get(channel, np.empty(0))
            if not len(values := values[np.isfinite(values)]):
                if channel == WAVE:
                    continue
                second = "; --second-zero names the second vessel's" * bool(choices.second_file)
                raise InputError(f"the still-water record has no {channel}{second}")
            if kind_of(channel) == "angle":
                means[channel] = float(np.angle(np.exp(1j * np.radians(values)).mean(), True))
            else:
                means[channel] = float(values.mean())
                moving += [channel] * bool(values.std() * (choices.scale or 1) > STILL_M)
    told += [f"it may be no still water: σ is over {STILL_M:g} m at full scale in {listed(moving)}"] * bool(moving)
    remarks += [f"{choices.zero_file.name}: {remark}" for remark in told if remark not in remarks]
    return means
