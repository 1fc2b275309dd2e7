"""A record's channels as the analyses see them: wild samples blanked, yaw run on through ±180°, the gap derived."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.records.record import Record, Signal
from engine.samples import ACCURACIES, CORNERS, GAP, RELATIVE, WAVE, Array, Samples, wrap_degrees
from engine.screening import Screening
from engine.site import Site

MOTION, RELATIVE_MOTION, CLEARANCE, CORNER, SEA, OTHER = "motion", "relative", "gap", "corner", "wave", "other"
_KINDS = {**dict.fromkeys(RELATIVE, RELATIVE_MOTION), **dict.fromkeys(CORNERS, CORNER), GAP: CLEARANCE, WAVE: SEA}

CHUNK_ROWS = 8192  # a jump makes the screening go through its whole chunk one row at a time
SPIKE_STEPS = 10.0  # a lone sample this many usual steps from both its neighbours is wild
OTHER_SPIKE_STEPS = 200.0  # a load may really leap
LEAST_STRETCH_S = 30.0  # a shorter stretch that impossible jumps cut off is wild
HOLE_PERIODS = 2.5  # a longer step in time is a hole


@dataclass(frozen=True, eq=False)
class Channel:
    """At full scale, unless `scale_power` is None. NaN is missing or wild."""

    name: str
    kind: str
    unit: str
    time: Array
    values: Array
    period_s: float  # the usual step in time; NaN for a single row
    scale_power: float | None  # full scale is the model's value times the scale to this power
    wild: int = 0  # how many samples were blanked

    @cached_property
    def known(self) -> tuple[Array, Array]:
        """Times and values, without the missing."""
        is_known = np.isfinite(self.values)
        return (self.time, self.values) if is_known.all() else (self.time[is_known], self.values[is_known])

    @cached_property
    def holes(self) -> Array:
        """The places in `known` that a hole follows."""
        return np.flatnonzero(np.diff(self.known[0]) > HOLE_PERIODS * self.period_s)

    def between(self, start_s: float, end_s: float) -> "Channel":
        rows = slice(np.searchsorted(self.time, start_s), np.searchsorted(self.time, end_s, "right"))
        return Channel(
            self.name, self.kind, self.unit, self.time[rows], self.values[rows], self.period_s, self.scale_power
        )


Channels = dict[str, Channel]


def believed_channels(record: Record, site: Site) -> Channels:
    """Own motions and the wave; for a settled pair the relative motions, corners and gap; then the other channels."""
    names = tuple(name for name in record.samples.channels if name not in ACCURACIES)
    time, period_s = record.samples.time, usual_step(record.samples.time)
    raw = np.array([record.samples.column(name) for name in names], float).reshape(len(names), len(time))
    given = np.isfinite(raw)
    raw[~given] = np.nan
    for name, values in zip(names, raw, strict=True):
        _blank_spikes(values, SPIKE_STEPS, wraps=name.endswith("yaw_deg"))

    channels = {}
    for name, values in _screened(Samples(names, time, raw.T), site).items():
        was_given = given[names.index(name)] if name in names else given[:12].all(axis=0)
        wild, is_angle = int(was_given.sum() - np.isfinite(values).sum()), name.endswith("_deg")
        if name.endswith("yaw_deg"):
            _run_on(values)
        unit, power = ("deg", 0.0) if is_angle else ("m", 1.0)
        channels[name] = Channel(name, _KINDS.get(name, MOTION), unit, time, values, period_s, power, wild)
    for signal in record.others:
        name = signal.name
        while name in channels:
            name += "′"
        channels[name] = _other(name, signal)
    return channels


def usual_step(time: Array) -> float:
    """The mean of the steps near the median one, so that rounded times do not bias it."""
    steps = np.diff(time)
    if not len(steps):
        return np.nan
    median = np.quantile(steps[:: 1 + len(steps) // 5000], 0.5, method="lower")
    return float(steps[np.abs(steps - median) <= 0.55 * median].mean())


def _screened(samples: Samples, site: Site) -> dict[str, Array]:
    """As the watch would believe them; and, with hindsight, without the short stretches between jumps."""
    if not samples.channels:
        return {}
    screening, time = Screening(site, samples.channels), samples.time
    columns, jumps = np.empty((len(screening.channels), len(time))), np.zeros(len(time), bool)
    for start in range(0, len(time), CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        believed, jumps[rows] = screening.check(samples[rows])
        columns[:, rows] = believed.values.T
    if jumps.any():
        edges = np.r_[0, np.flatnonzero(jumps), len(time)]
        is_short = time[edges[1:] - 1] - time[edges[:-1]] < LEAST_STRETCH_S
        moving = np.array(screening.channels) != WAVE
        columns[np.ix_(moving, np.repeat(is_short, np.diff(edges)))] = np.nan
    return dict(zip(screening.channels, columns, strict=True))


def _other(name: str, signal: Signal) -> Channel:
    values = np.where(np.isfinite(signal.values), signal.values, np.nan)
    wild = _blank_spikes(values, OTHER_SPIKE_STEPS, wraps=signal.unit in ("deg", "°"))
    return Channel(name, OTHER, signal.unit, signal.time, values, usual_step(signal.time), signal.scale_power, wild)


def _blank_spikes(values: Array, usual_steps: float, wraps: bool) -> int:
    """In place; returns how many. The usual step is the one that 95% of steps stay within."""
    is_known = np.isfinite(values)
    steps = np.diff(values if is_known.all() else values[is_known])
    if len(steps) < 50:
        return 0
    steps = wrap_degrees(steps) if wraps else steps
    sizes = np.abs(steps)
    bound = usual_steps * np.quantile(sizes[:: 1 + len(sizes) // 2000], 0.95)
    leaps = np.flatnonzero(sizes > bound)
    if bound == 0 or not len(leaps):
        return 0
    lone = leaps[1:][(np.diff(leaps) == 1) & (np.sign(steps[leaps[1:]]) != np.sign(steps[leaps[:-1]]))]
    further = np.maximum(sizes[np.maximum(lone - 2, 0)] * (lone > 1), np.r_[sizes, 0][lone + 1])
    lone = lone[np.minimum(sizes[lone - 1], sizes[lone]) > 3 * further]  # the tip of a real, sharp peak has flanks
    values[np.flatnonzero(is_known)[lone]] = np.nan
    return len(lone)


def _run_on(yaw_deg: Array) -> None:
    is_known = np.isfinite(yaw_deg)
    if is_known.any() and np.nanmax(yaw_deg) - np.nanmin(yaw_deg) > 180:
        yaw_deg[is_known] = np.unwrap(yaw_deg[is_known], period=360)
