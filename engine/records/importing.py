"""Apply the import choices to a file's columns, and so make a record."""

from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.records.choices import ImportChoices, Unsettled
from engine.records.clocks import SAME_TIME_S, common_time, resampled, since
from engine.records.doubts import assumptions, idle_choices, unlikely_gap
from engine.records.formats import read_raw
from engine.records.mapping import Found
from engine.records.measures import factor_of, measured, still_water, without_infinities
from engine.records.names import CARRIER_PREFIX, FLNG_PREFIX
from engine.records.poses import converted
from engine.records.provenance import is_simulated
from engine.records.raw import Column
from engine.records.record import Record, Signal, listed
from engine.records.settling import needs
from engine.records.source import Reader, Source, faults_of, read_source
from engine.records.units import froude_power, kind_of
from engine.samples import CARRIER, DOFS, FLNG, PAIR, WAVE, Array, Samples, has_gap, motion_channels
from engine.site import Site

BLOCK = 4096  # rows: few enough that turning columns into rows stays in the processor's cache


def import_record(path: Path, site: Site | None, choices: ImportChoices, read: Reader = read_raw) -> Record:
    return make_record(read_source(path, choices, read), site, choices, read)


def make_record(source: Source, site: Site | None, choices: ImportChoices, read: Reader = read_raw) -> Record:
    path, scale, remarks = source.paths[0], choices.scale or 1.0, list(source.remarks)
    with faults_of(path):
        found = _usable(source)
        series = measured(found, choices, remarks)
        clocks = {channel: _time_of(column) for channel, column in found.items()}
        time = common_time([clocks[channel] for channel in motion_channels(tuple(found))], choices)
        series = {name: resampled(clocks[name], each, time, kind_of(name) == "angle") for name, each in series.items()}
    stated = {name: zero for name in found if (zero := choices.channel(name).zero) is not None}
    rest = still_water(path, [name for name in found if name not in stated], choices, read, remarks)
    rest |= {name: zero * factor_of(name, found[name], choices) for name, zero in stated.items()}
    with faults_of(path):
        samples = _samples(series, since(time, time[0]), rest, found, choices)
        others = _others(source, time, scale)
        remarks += idle_choices(source, found, choices)

    if len(set(map(id, (clocks[name] for name in motion_channels(tuple(found)))))) > 1:
        remarks.append("the motions are on several clocks; they are interpolated to the slowest, where all have data")
    unsettled = needs(source, found, site, choices) if has_gap(samples.channels) else ()
    if unsettled:
        samples = samples.select(CARRIER + FLNG + samples.channels[len(PAIR) :])
    else:
        remarks += unlikely_gap(samples, found, site) if has_gap(samples.channels) else assumptions(found, choices)
    used = {*found.values(), *others}
    unused = tuple(each.label for each in source.columns if each not in used and (each.fault or _is_named(each)))
    return Record(
        path.name, samples, scale, any(map(is_simulated, source.paths)), unused=unused, others=tuple(others.values()),
        remarks=tuple(remarks), unsettled=unsettled,
    )  # fmt: skip


def _is_named(column: Column) -> bool:
    return not column.name.startswith("column ")


def _usable(source: Source) -> Found:
    """The channels that are not wholly empty."""
    if not motion_channels(tuple(source.found)):
        raise Unsettled(
            "no usable channel: no column has a name such as heave_m, FLNG Roll (deg) or PtfmPitch; say which is which "
            f"with --channel heave=COLUMN, among {listed(column.label for column in source.columns) or 'none'}"
        )
    found = {name: each for name, each in source.found.items() if each.fault or _has_a_number(each.values)}
    if not motion_channels(tuple(found)):
        raise InputError("no usable channel: every motion column is empty")
    return found


def _has_a_number(values: Array) -> bool:
    return bool(np.isfinite(values[:1]).any() or np.isfinite(values).any())


def _time_of(column: Column) -> Array:
    if column.time is None:
        raise Unsettled(f"there is no time column for {column.label}; give --sample-rate HZ, or --time-column NAME")
    return column.time


def _samples(
    series: dict[str, Array], time: Array, rest: dict[str, float], found: Found, choices: ImportChoices
) -> Samples:
    """At full scale, and in the engine's axes."""
    scale, result = choices.scale or 1.0, dict[str, Array]()
    for prefix, body in ((FLNG_PREFIX, choices.flng), (CARRIER_PREFIX, choices.carrier), ("", choices.body)):
        if dofs := [dof for dof in DOFS if prefix + dof in series]:
            is_fixed = any(found[prefix + dof].from_matrix for dof in dofs)
            pose = converted(
                {dof: series[prefix + dof] for dof in dofs},
                {dof: rest.get(prefix + dof, 0.0) for dof in dofs},
                "zyx" if is_fixed else choices.rotation_order or "zyx",
                np.divide(body.point_m, scale) if body.point_m and any(body.point_m) else None,
                choices,
            )
            result |= {prefix + dof: pose[dof] for dof in DOFS if dof in pose}
    motions = len(result)
    if WAVE in series:
        result[WAVE] = series[WAVE] - rest.get(WAVE, 0.0)
    factors = [scale if kind_of(name) == "length" else 1.0 for name in result]
    values, has_whole_row = np.empty((len(time), len(result))), False
    for rows in (slice(start, start + BLOCK) for start in range(0, len(time), BLOCK)):
        for place, each in enumerate(result.values()):
            np.multiply(each[rows], factors[place], out=values[rows, place])
        has_whole_row = has_whole_row or bool(np.isfinite(values[rows, :motions]).all(axis=1).any())
    if not has_whole_row:
        raise InputError("no row has every motion; put all sensors on the same rows")
    return Samples(tuple(result), time * scale**0.5, values)


def _others(source: Source, time: Array, scale: float) -> dict[Column, Signal]:
    """Each on its own clock, over the record's span."""
    signals, parts = {}, {}
    for column in source.columns:
        if column.time is None or column.fault or column in source.found.values():
            continue
        if id(column.time) not in parts:
            rows = slice(*np.searchsorted(column.time, [time[0] - SAME_TIME_S, time[-1] + SAME_TIME_S]))
            parts[id(column.time)] = rows, since(column.time[rows], time[0]) * scale**0.5
        rows, own_time = parts[id(column.time)]
        power = froude_power(column.unit)
        values = without_infinities(column.values[rows] * scale ** (power or 0))
        if not np.isnan(values).all():
            signals[column] = Signal(column.label, column.unit, own_time, values, power)
    return signals
