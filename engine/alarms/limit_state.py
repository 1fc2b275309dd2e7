"""Each limit's use at one moment, measured and forecast, ready to show."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.alarms.gauges import Bound, Gauge, Gauges
from engine.alarms.limit_stages import Stage
from engine.alarms.limit_use import CAUTION_HORIZON, USE_HORIZONS_S
from engine.clearance.mooring import Mooring
from engine.samples import CARRIER, DOFS, FLNG, GAP, HEIGHT_ACCURACY, PAIR, RELATIVE, Array
from engine.site import Site


class Moment(Protocol):
    """What is needed of a snapshot."""

    site: Site
    now_s: float
    limits: Array

    def has_channel(self, channel: str) -> bool: ...

    def present(self, channel: str) -> float: ...


@dataclass(frozen=True)
class Use:
    bound: Bound
    excursion: float  # NaN if it is unknown
    part: int = 0  # the worst fender or hawser, counted from 0

    @property
    def share(self) -> float:
        return self.excursion / self.bound.limit

    @property
    def value(self) -> float:
        """In the quantity's own unit and sign."""
        return self.bound.centre + self.bound.sign * self.excursion

    def share_of(self, level: int) -> float:
        return self.excursion / self.bound.stages[level]

    @property
    def passed(self) -> int | None:
        """The highest stage that it is past."""
        return max((level for level, limit in enumerate(self.bound.stages) if self.excursion > limit), default=None)


@dataclass(frozen=True)
class UseAhead:
    """From now to a horizon."""

    peak: Use
    band: tuple[float, float]  # 95%, as shares of the limit
    chances: list[float]  # of passing each stage; NaN for one that is not set
    in_s: list[float]  # when each stage is passed or nearest, within the caution's horizon


class LimitState:
    """Arrays hold NaN for what is unknown, and go by each fender, hawser or axis. Out of service, a part bears none."""

    _built: tuple[Site, tuple[str, ...], Gauges, Mooring] | None = None  # for the last site, as building is slow

    def __init__(self, moment: Moment) -> None:
        self._moment, site = moment, moment.site
        self.is_pair = moment.has_channel(GAP)  # both poses are not enough: the hulls' places must be settled
        poses = PAIR if self.is_pair else CARRIER + FLNG  # see `has_gap`
        channels = tuple(filter(moment.has_channel, poses + RELATIVE + DOFS))
        built = LimitState._built
        if built is None or built[0] is not site or built[1] != channels:
            built = LimitState._built = site, channels, Gauges(site, channels), Mooring(site)
        self.gauges, mooring = built[2:]
        self.height_unknown = moment.has_channel(HEIGHT_ACCURACY) and math.isnan(moment.present(HEIGHT_ACCURACY))

        values = np.array([[moment.present(name) for name in channels]])
        strains = self.gauges.fittings.strains(values.T[: len(PAIR)] if self.is_pair else np.full((12, 1), np.nan))
        self._excursions = self.gauges.excursions_at(values, strains if self.is_pair else None)[:, 0].tolist()
        compression, tension, self.travel_m = (part[:, 0] for part in strains)
        self.covered = compression != -np.inf
        self.compression_m = _borne(compression, site.fenders.out_of_service)
        self.reaction_kn = mooring.fender_reactions(site.fenders.diameter_m - self.compression_m)
        self.tension_kn = _borne(tension, site.carrier.hawsers.out_of_service)
        self._strains = compression, tension

    def uses(self, gauge: Gauge) -> list[Use]:
        """Of each of its bounds; none if no limit is set, or nothing is in service."""
        uses = []
        for bound, excursion in zip(self.gauges.bounds, self._excursions, strict=True):
            if bound.gauge is gauge:
                worst = max(bound.parts, key=self._strains[gauge].__getitem__) if len(bound.parts) > 1 else None
                uses.append(Use(bound, excursion, bound.parts[0] if worst is None else worst))
        return uses

    def part_use(self, gauge: Gauge, part: int) -> Use | None:
        """One fender's or hawser's, if it has a limit and is in service."""
        bounds = (bound for bound in self.gauges.bounds[:2] if bound.gauge is gauge and part in bound.parts)
        return next((Use(bound, float(self._strains[gauge][part]), part) for bound in bounds), None)

    def travel_at(self, poses: Array) -> list[float]:
        """The manifold's, with the FLNG and the carrier at the first two of these poses."""
        return self.gauges.fittings.strains(poses[:2].reshape(-1, 1)).travel_m[:, 0].tolist()

    def now(self, gauge: Gauge) -> Use | None:
        """The worst. What is past its limit comes first, then what is unknown."""
        return max(self.uses(gauge), key=lambda use: 1.0 if math.isnan(use.share) else use.share, default=None)

    def nearest(self, stage: Stage) -> Use | None:
        """Of the bounds that are known, the one nearest to this stage or furthest past it."""
        uses = (use for gauge in stage.gauges for use in self.uses(gauge))
        known = (use for use in uses if math.isfinite(use.excursion + use.bound.stages[stage.level]))
        return max(known, key=lambda use: use.share_of(stage.level), default=None)

    def ahead(self, gauge: Gauge, horizon_s: float) -> UseAhead | None:
        rows, uses, horizon = self._moment.limits, self.uses(gauge), USE_HORIZONS_S.index(horizon_s)
        if not len(rows):
            return None
        row = rows[-1]
        (peak, low, high), index = row["use"][gauge, horizon].tolist(), row["bound"][gauge, horizon]
        if index >= len(uses) or math.isnan(peak):  # the limit is not set, or was not when this was forecast
            return None
        bound, least = uses[index].bound, uses[index].share
        return UseAhead(
            Use(bound, max(peak, least) * bound.limit, int(row["part"][gauge, horizon])),
            (max(low, least), max(high, least)),
            row["chance"][gauge, horizon].tolist(),
            (row["time"] + row["when_s"][gauge].astype(float) - self._moment.now_s).clip(min=0).tolist(),
        )

    def likeliest(self, stage: Stage) -> UseAhead | None:
        """Of its gauges, the one most likely to pass it within the caution's horizon."""
        forecasts = (self.ahead(gauge, USE_HORIZONS_S[CAUTION_HORIZON]) for gauge in stage.gauges)
        known = (ahead for ahead in forecasts if ahead and math.isfinite(ahead.chances[stage.level]))
        return max(known, key=lambda ahead: ahead.chances[stage.level], default=None)

    def gap_use(self, gap_m: float) -> float:
        """The share that is gone of the room between the gap at rest and its limit."""
        gap = self._moment.site.gap
        return (gap.at_rest_m - gap_m) / (gap.at_rest_m - gap.limit_m)

    def gap_band(self, least_m: float, horizon_s: float) -> tuple[float, float]:
        """The 95% band about this expected least gap, as use."""
        rows = self._moment.limits
        half_width = float(rows[-1]["gap_band_m"][USE_HORIZONS_S.index(horizon_s)]) if len(rows) else math.nan
        return self.gap_use(least_m + half_width), self.gap_use(least_m - half_width)


def _borne(strain: Array, out_of_service: list[int]) -> Array:
    borne = strain.clip(min=0)
    borne[[number - 1 for number in out_of_service]] = 0
    return borne
