"""Everything that was knowable at one moment, ready to draw. Nothing here reads the history beyond that moment."""

from dataclasses import dataclass

import numpy as np

from engine.alarms.scorecard import CHECKED_AT_S, MEMORY_S, Scorecard
from engine.clearance.relative import carrier_pose
from engine.forecast.protocol import AHEAD_S, STEPS, ModelStatus, step_of
from engine.forecast.track import Track
from engine.history import History
from engine.samples import CORNERS, GAP, PAIR, RELATIVE, Array, Samples, motion_channels, wrap_degrees
from engine.site import Site

LEAST_SKILL = 0.2  # below this a forecast says little more than the channel's mean does

_KNOTS_S = np.r_[0.0, AHEAD_S]
_FINE_S = np.linspace(0, AHEAD_S[-1], 4 * STEPS + 1)


def _smoothing() -> Array:
    """The matrix that takes a path's points to a smooth curve through them."""
    track = Track(len(_KNOTS_S))
    track.extend(_KNOTS_S, np.eye(len(_KNOTS_S)))
    return track.at(_FINE_S)


_SMOOTH = _smoothing()


@dataclass(frozen=True)
class Path:
    """One channel's forecast, from now on."""

    ahead_s: Array
    mean: Array
    half_width: Array
    useful_s: float  # how far ahead its recent skill lasts; infinite if to the end


@dataclass(frozen=True)
class Risk:
    """About the gap, from now to a horizon."""

    horizon_s: float
    chance: float
    least_m: float
    in_s: float  # when it is nearest to its limit
    end: str  # and where: "fore" or "aft"
    height: str  # "deck" or "bilge"
    drift_mps: float  # the gap's closing speed, if a drift that the model does not foresee has raised the chance


@dataclass(frozen=True)
class Health:
    """How the forecasts for 8 s ahead have lately done: the grounds of `forecast_degraded`. NaN if too few tell."""

    coverage: float  # the share inside their 95% bands in the last two minutes, over all motions and the gap
    skill: float  # the gap's in the last five minutes; for one body, the median of its motions'
    error: float  # RMS, likewise
    growth: float  # of all errors in the last three minutes, over the ten before


class Snapshot:
    """A value that is missing or stale is NaN; a forecast that is stale is absent."""

    def __init__(self, site: Site, history: History, now_s: float, span_s: float) -> None:
        self.site, self.now_s, self.span_s = site, now_s, span_s
        self.status: ModelStatus = history.status(now_s)
        self._history = history
        self._samples = history.samples(now_s - span_s, now_s)

        timeout_s = site.alarms.data_timeout_s
        self._present = _newest(self._samples[np.searchsorted(self._samples.time, now_s - timeout_s) :])
        self.missing = tuple(name for name in motion_channels(history.channels) if np.isnan(self._present[name]))
        made = history.forecasts(now_s - timeout_s - 2, now_s)
        self._forecast = made[-1] if len(made) and not self.missing else None
        self._risk = history.risk(made["time"][-1], now_s) if self.has_forecast else np.empty(0)
        self.limits = history.limits(made["time"][-1], now_s) if self.has_forecast else np.empty(0)  # one row or none

    @property
    def has_forecast(self) -> bool:
        return self._forecast is not None

    def has_channel(self, channel: str) -> bool:
        return channel in self._present

    def present(self, channel: str) -> float:
        return self._present.get(channel, np.nan)

    @property
    def nearest_corner(self) -> tuple[str, str] | None:
        """("fore" or "aft", "deck" or "bilge")."""
        if np.isnan(self.present(GAP)):
            return None
        end, height, *_ = min(CORNERS, key=self.present).split("_")
        return end, height

    def past(self, channel: str) -> tuple[Array, Array]:
        """Seconds from now, and values. A yaw runs on through ±180° to its newest value."""
        if channel not in self._samples.channels:
            return np.empty(0), np.empty(0)
        values = self._samples.column(channel).astype(float)
        if channel.endswith("yaw_deg"):
            known = np.isfinite(values)
            values[known] = np.unwrap(values[known][::-1], period=360)[::-1]
        return self._samples.time - self.now_s, values

    def poses(self) -> Array:
        """The FLNG's, the carrier's and the relative pose now: (3, 6)."""
        return np.reshape([self.present(name) for name in (*PAIR, *RELATIVE)], (3, 6))

    def poses_ahead(self, horizon_s: float) -> Array | None:
        """As forecast, with the carrier moved across until the hulls show the forecast gap.

        The expected gap is less than the gap between the expected poses: any error in yaw or roll closes one corner.
        """
        from engine.clearance.gap import corner_gaps  # scipy; loaded by the time that there is a forecast

        if self._forecast is None:
            return None
        mean = dict(zip(self._history.forecast_channels, self._forecast["mean"][step_of(horizon_s)], strict=True))
        poses = np.reshape([float(mean[name]) for name in (*PAIR, *RELATIVE)], (3, 6))
        poses[2, 1] += self.site.side * (mean[GAP] - corner_gaps(self.site, poses[:2].reshape(1, 12)).min())
        poses[1] = carrier_pose(self.site, poses[0], poses[2])
        return poses

    def path(self, channel: str) -> Path | None:
        if self._forecast is None or channel not in self._history.forecast_channels:
            return None
        column, origin_s = self._history.forecast_channels.index(channel), self._forecast["time"]
        mean, half_width, skill = (self._forecast[field][:, column] for field in ("mean", "half_width", "skill"))
        start = self._samples.column(channel)[np.searchsorted(self._samples.time, origin_s)]
        if channel.endswith("yaw_deg"):
            start = self.present(channel) + wrap_degrees(start - self.present(channel))
            mean = start + wrap_degrees(mean[0] - start) + mean - mean[0]
        ahead_s = _FINE_S + origin_s - self.now_s
        shown = ahead_s >= 0
        half_width = np.interp(_FINE_S, AHEAD_S, half_width)
        return Path(ahead_s[shown], (_SMOOTH @ np.r_[start, mean])[shown], half_width[shown], _useful_until(skill))

    def risk(self, horizon_s: float) -> Risk | None:
        """A gap that is measured past its limit is no matter of chance: then the chance is 1, and the time now."""
        step, corner = step_of(horizon_s), self.nearest_corner
        if not len(self._risk) or corner is None or np.isnan(self._risk[-1]["chance"][step]):
            return None
        risk = self._risk[-1]
        least_m, drift_mps = min(float(risk["least_m"][step]), self.present(GAP)), float(risk["drift_mps"])
        if self.present(GAP) < self.site.gap.limit_m:
            return Risk(horizon_s, 1.0, least_m, 0.0, *corner, drift_mps)
        in_s = max(0.0, risk["time"] + risk["when_s"][step] - self.now_s)
        end, height = "fore" if risk["fore"][step] else "aft", "deck" if risk["deck"][step] else "bilge"
        return Risk(horizon_s, float(risk["chance"][step]), least_m, in_s, end, height, drift_mps)

    def health(self) -> Health | None:
        """None if no forecast has just come true. It takes a few milliseconds."""
        history, timeout_s = self._history, self.site.alarms.data_timeout_s
        span = self.now_s - MEMORY_S - CHECKED_AT_S - timeout_s - 2, self.now_s
        samples, forecasts = history.samples(*span), history.forecasts(*span)
        if not len(samples) or not len(forecasts):
            return None
        scored = Scorecard(history.forecast_channels, timeout_s).add(samples, forecasts)
        if not len(scored) or scored["time"][-1] < self.now_s - timeout_s - 2:
            return None
        return Health(*(float(scored[figure][-1]) for figure in ("coverage", "skill", "error", "growth")))

    def earlier(self, channel: str, horizon_s: float) -> tuple[Array, Array]:
        """What was forecast `horizon_s` before each past moment: seconds from now, and values."""
        if channel not in self._history.forecast_channels:
            return np.empty(0), np.empty(0)
        end_s = self.now_s - horizon_s
        made = self._history.forecast_means(end_s - self.span_s, end_s, step_of(horizon_s))
        return made.time - end_s, made.column(channel).astype(float)


def _newest(samples: Samples) -> dict[str, float]:
    if not len(samples):
        return dict.fromkeys(samples.channels, np.nan)
    last = len(samples) - 1 - np.isfinite(samples.values)[::-1].argmax(axis=0)
    return dict(zip(samples.channels, samples.values[last, np.arange(len(last))].tolist(), strict=True))


def _useful_until(skill: Array) -> float:
    """Skill ripples with the wave period, so it is judged over five steps at a time."""
    padded = np.pad(skill.astype(float), 2, mode="edge")
    gone = np.flatnonzero(np.convolve(padded, np.full(5, 0.2), "valid") < LEAST_SKILL)
    return float(_KNOTS_S[gone[0]]) if len(gone) else np.inf
