"""A column in metres or degrees, and what it reads at rest."""

from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.records.choices import ImportChoices, Unsettled
from engine.records.raw import Column
from engine.records.source import Reader, faults_of, read_source
from engine.records.units import UNITS, kind_of, unit_of
from engine.samples import WAVE, Array


def factor_of(channel: str, column: Column, choices: ImportChoices) -> float:
    """To metres or degrees, with the chosen sign. No unit is ever guessed."""
    choice, kind = choices.channel(channel), kind_of(channel)
    for stated in (choice.unit, column.unit, choices.length_unit if kind == "length" else choices.angle_unit):
        if stated and (unit := unit_of(stated)) and unit.kind == kind:
            return -unit.factor if choice.flip else unit.factor
    fault = f"is in {column.unit!r}, which is no unit of {kind}" if column.unit else "states no unit"
    raise Unsettled(f"{column.label} {fault}; give --{kind}-unit, one of {', '.join(UNITS[kind])}")


def measured(channel: str, column: Column, choices: ImportChoices) -> Array:
    if column.fault:
        raise InputError(column.fault)
    factor = factor_of(channel, column, choices)
    return without_infinities(column.values if factor == 1 else column.values * factor)


def without_infinities(values: Array) -> Array:
    return np.where(infinite, np.nan, values) if (infinite := np.isinf(values)).any() else values


def still_water(path: Path, needed: list[str], choices: ImportChoices, read: Reader) -> dict[str, float]:
    """The mean of each of these channels in the still-water record. It need not have the wave."""
    if choices.zero_file is None:
        return {}
    if choices.zero_file.resolve() == path.resolve():
        raise InputError(f"{path}: --zero must be a still-water record; a record's own mean is not its place at rest")
    own = choices.model_copy(update={"second_file": choices.second_zero_file, "time_column": None})
    found, means = read_source(choices.zero_file, own, read).found, {}
    with faults_of(choices.zero_file):
        for channel in needed:
            values = measured(channel, found[channel], choices) if channel in found else np.empty(0)
            if not len(values := values[np.isfinite(values)]):
                if channel == WAVE:
                    continue
                second = "; --second-zero names the second vessel's" * bool(choices.second_file)
                raise InputError(f"the still-water record has no {channel}{second}")
            is_angle = kind_of(channel) == "angle"
            means[channel] = float(
                np.angle(np.exp(1j * np.radians(values)).mean(), True) if is_angle else values.mean()
            )
    return means
