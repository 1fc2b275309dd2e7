"""Every limit besides the gap's, in one form: a quantity that must not rise past each of up to three stages."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from engine.clearance.fittings import Fittings, Strains
from engine.samples import PAIR, Array, are_yaws, has_gap, wrap_degrees
from engine.site import Site
from engine.site.limits import AXES, STAGES


class Gauge(IntEnum):
    """A line of the limits' panel."""

    FENDERS = 0
    HAWSERS = 1
    ALONG = 2
    ACROSS = 3
    UP = 4
    MOTIONS = 5


ARMS = (Gauge.ALONG, Gauge.ACROSS, Gauge.UP)


@dataclass(frozen=True)
class Bound:
    """One way for a gauge to go wrong. Its excursion is `sign` × (value − `centre`), and `stages` limit that."""

    gauge: Gauge
    stages: tuple[float, ...]  # as many as `STAGES`; infinite where the site sets none
    sign: int = 1
    parts: tuple[int, ...] = (0,)  # the fenders or hawsers in service, counted from 0; the worst of them counts
    channel: str = ""  # a single motion's
    centre: float = 0.0

    @property
    def limit(self) -> float:
        """The first stage that is set: 100% use."""
        return min(self.stages)

    @property
    def identity(self) -> tuple[object, ...]:
        """What its excursion depends on; its stages may change without changing that."""
        return int(self.gauge), self.sign, self.parts, self.channel, self.centre


class Gauges:
    """The site's bounds that these channels can tell about."""

    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        self.fittings = Fittings(site)
        fitted = _fitting_bounds(site) if has_gap(channels) else []
        motions = [bound for bound in _motion_bounds(site) if bound.channel in channels]
        self.bounds = fitted + motions
        self.stages = np.reshape([bound.stages for bound in self.bounds], (-1, len(STAGES)))
        self.limits = self.stages.min(axis=1)

        self.loaded = [(bound.gauge, np.array(bound.parts)) for bound in fitted if bound.gauge not in ARMS]
        self._has_arms, self._fitted = len(fitted) > len(self.loaded), len(fitted)
        self._lost_fender_m = -site.fenders.diameter_m
        self._columns = np.array([channels.index(bound.channel) for bound in motions], int)
        self._centres = np.array([bound.centre for bound in motions])[:, None]
        self._is_yaw = are_yaws(bound.channel for bound in motions)
        self._signs = np.array([bound.sign for bound in self.bounds], np.float32)[:, None]

    def of(self, *gauges: Gauge) -> Array:
        """Where their bounds are in `bounds`."""
        return np.flatnonzero([bound.gauge in gauges for bound in self.bounds])

    def strains(self, values: Array, precision: type = np.float64) -> Strains | None:
        """From rows of the channels, if any bound needs them."""
        if not self._fitted:
            return None
        return self.fittings.strains(np.ascontiguousarray(values[:, : len(PAIR)].T, precision))

    def excursions(self, values: Array) -> Array:
        """From rows of the channels: (rows, channels) → (bounds, rows). NaN where a channel that it needs is."""
        return self.excursions_at(values, self.strains(values))

    def excursions_at(self, values: Array, strains: Strains | None) -> Array:
        """For a caller that has the `strains` at these rows already."""
        rows = []
        if strains is not None:
            for gauge, parts in self.loaded:
                worst = strains[gauge][parts].max(axis=0, keepdims=True)
                rows.append(np.maximum(worst, self._lost_fender_m) if gauge is Gauge.FENDERS else worst)
            rows += [strains.travel_m.repeat(2, axis=0)] * self._has_arms
        if len(self._columns):
            motions = values.T[self._columns] - self._centres
            motions[self._is_yaw] = wrap_degrees(motions[self._is_yaw])
            rows.append(motions)
        return np.concatenate(rows) * self._signs if rows else np.empty((0, len(values)))


def in_service(count: int, out_of_service: list[int]) -> tuple[int, ...]:
    return tuple(part for part in range(count) if part + 1 not in out_of_service)


def _single_stage(limit: float) -> tuple[float, ...]:
    return (limit,) + (np.inf,) * (len(STAGES) - 1)


def _fitting_bounds(site: Site) -> list[Bound]:
    fenders, hawsers, envelopes = site.fenders, site.carrier.hawsers, site.arms.envelopes
    loaded = (
        (Gauge.FENDERS, fenders.limit_m, in_service(len(fenders.x_m), fenders.out_of_service)),
        (Gauge.HAWSERS, hawsers.limit_kn, in_service(len(hawsers.lines), hawsers.out_of_service)),
    )
    bounds = [Bound(gauge, _single_stage(limit), parts=parts) for gauge, limit, parts in loaded if limit and parts]
    if any(envelopes):
        for gauge, axis in zip(ARMS, AXES, strict=True):
            for end, sign in enumerate((-1, 1)):
                stages = tuple(sign * getattr(envelope, axis)[end] if envelope else np.inf for envelope in envelopes)
                bounds.append(Bound(gauge, stages, sign))
    return bounds


def _motion_bounds(site: Site) -> list[Bound]:
    """Use is counted from zero, or from the middle of a range that does not hold zero."""
    bounds = []
    for limit in site.motion_limits:
        low, high = limit.range
        centre = 0.0 if low < 0 < high else (low + high) / 2
        for sign, end in ((-1, low), (1, high)):
            bounds.append(
                Bound(Gauge.MOTIONS, _single_stage(sign * (end - centre)), sign, channel=limit.channel, centre=centre)
            )
    return bounds
