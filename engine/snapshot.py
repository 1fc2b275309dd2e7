"""Everything that was knowable at one moment, ready to draw. Nothing here reads the history beyond that moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.alarms.scorecard import CHECKED_AT_S, MEMORY_S, SUMMARY_EVERY_S, Scorecard
from engine.clearance.gap import corner_gaps
from engine.clearance.relative import carrier_pose
from engine.envelope import BINS
from engine.forecast.protocol import AHEAD_S, STEPS, ModelStatus, step_of
from engine.forecast.track import Track
from engine.history import History
from engine.samples import CORNERS, GAP, LEAST_GAP, PAIR, RELATIVE, Array, Samples, are_yaws, motion_channels
from engine.site import Site

LEAST_SKILL = 0.2  # below this a forecast says little more than the channel's mean does
LATEST_S = 20.0

_KNOTS_S = np.r_[0.0, AHEAD_S]
_FINE_S = np.linspace(0, AHEAD_S[-1], 4 * STEPS + 1)


def _smoothing() -> Array:
    """The matrix that takes a path's points to a smooth curve through them."""
    track = Track(len(_KNOTS_S))
    track.extend(_KNOTS_S, np.eye(len(_KNOTS_S)))
    return track.at(_FINE_S)


_SMOOTH = _smoothing()
_STRAIGHT = np.column_stack([np.interp(_FINE_S, AHEAD_S, unit) for unit in np.eye(STEPS)])
_AROUND = (np.arange(STEPS)[:, None] + np.arange(-2, 3)).clip(0, STEPS - 1)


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
    drift_mps: float  # the gap's closing speed, if there is a drift that the model does not foresee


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
        self.history = history
        timeout_s = site.alarms.data_timeout_s
        self._in_bins = span_s > 4 * BINS * history.period_s and span_s > 120
        self._samples = history.samples(now_s - (max(LATEST_S, timeout_s + 2) if self._in_bins else span_s), now_s)
        self.hole_s = max(timeout_s, span_s / BINS * self._in_bins)  # points further apart are not joined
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

    @cached_property
    def _past(self) -> Samples:
        return self.history.envelope(self.span_s, self.now_s) if self._in_bins else self._samples

    def past(self, channel: str) -> tuple[Array, Array]:
        """Seconds from now, and values; over a long span, only their extremes. A yaw runs on through ±180°."""
        if channel not in self._samples.channels:
            return np.empty(0), np.empty(0)
        values = self._past.column(channel).astype(float)
        if channel.endswith("yaw_deg") and np.fmax.reduce(np.abs(values), initial=0) > 90:
            known = np.isfinite(values)
            newest = self.present(channel) if np.isfinite(self.present(channel)) else values[known][-1]
            values[known] = np.unwrap(np.r_[newest, values[known][::-1]], period=360)[:0:-1]
        return self._past.time - self.now_s, values

    def latest(self, channel: str) -> tuple[Array, Array]:
        """As `past`, but every sample, and for no less than `LATEST_S`."""
        return self._samples.time - self.now_s, self._samples.column(channel).astype(float)

    def poses(self) -> Array:
        """The FLNG's, the carrier's and the relative pose now: (3, 6)."""
        return np.reshape([self.present(name) for name in (*PAIR, *RELATIVE)], (3, 6))

    def poses_ahead(self, horizon_s: float) -> Array | None:
        """As forecast, with the carrier moved across until the hulls show the forecast gap.

        The expected gap is less than the gap between the expected poses: any error in yaw or roll closes one corner.
        """
        if self._forecast is None:
            return None
        mean = dict(zip(self.history.forecast_channels, self._forecast["mean"][step_of(horizon_s)], strict=True))
        poses = np.reshape([float(mean[name]) for name in (*PAIR, *RELATIVE)], (3, 6))
        poses[2, 1] += self.site.side * (mean[GAP] - corner_gaps(self.site, poses[:2].reshape(1, 12)).min())
        poses[1] = carrier_pose(self.site, poses[0], poses[2])
        return poses

    def path(self, channel: str) -> Path | None:
        if self._forecast is None or channel not in self.history.forecast_channels:
            return None
        (ahead_s, means, half_widths, useful_s), column = self._paths, self.history.forecast_channels.index(channel)
        return Path(ahead_s, means[column], half_widths[column], useful_s[column])

    @cached_property
    def _paths(self) -> tuple[Array, Array, Array, list[float]]:
        """For all channels at once: the times ahead; means and half-widths, (channels, times); the skill's reach."""
        forecast, channels, samples = self._forecast, self.history.forecast_channels, self._samples
        assert forecast is not None
        at_origin = dict(
            zip(samples.channels, samples.values[np.searchsorted(samples.time, forecast["time"])], strict=True)
        )
        starts = np.array([at_origin[GAP if name == LEAST_GAP else name] for name in channels], float)
        knots = np.vstack([starts, forecast["mean"]])
        yaws = np.flatnonzero(are_yaws(channels))
        present = np.array([self.present(channels[column]) for column in yaws])
        knots[:, yaws] -= 360 * np.round((knots[[0, *[1] * STEPS]][:, yaws] - present) / 360)  # on from the newest
        ahead_s = _FINE_S + forecast["time"] - self.now_s
        first = np.searchsorted(ahead_s, 0)
        means, half_widths = _SMOOTH[first:] @ knots, _STRAIGHT[first:] @ forecast["half_width"]
        return ahead_s[first:], means.T, half_widths.T, _useful_until(forecast["skill"]).tolist()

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
        history, timeout_s = self.history, self.site.alarms.data_timeout_s
        fresh_from_s = self.now_s - SUMMARY_EVERY_S - timeout_s - 2
        span = fresh_from_s - MEMORY_S - CHECKED_AT_S, self.now_s
        samples, forecasts = history.samples(*span), history.forecasts(*span)
        if not len(samples) or not len(forecasts):
            return None
        scored = Scorecard(history.forecast_channels, timeout_s).add(samples, forecasts)
        if not len(scored) or scored["time"][-1] < fresh_from_s:
            return None
        return Health(*(float(scored[figure][-1]) for figure in ("coverage", "skill", "error", "growth")))

    def earlier(self, channel: str, horizon_s: float) -> tuple[Array, Array]:
        """What was forecast `horizon_s` before each past moment: seconds from now, and values."""
        if channel not in self.history.forecast_channels:
            return np.empty(0), np.empty(0)
        end_s = self.now_s - horizon_s
        made = self.history.forecast_means(end_s - self.span_s, end_s, step_of(horizon_s))
        return made.time - end_s, made.column(channel).astype(float)


def _newest(samples: Samples) -> dict[str, float]:
    if not len(samples):
        return dict.fromkeys(samples.channels, np.nan)
    last = len(samples) - 1 - np.isfinite(samples.values)[::-1].argmax(axis=0)
    return dict(zip(samples.channels, samples.values[last, np.arange(len(last))].tolist(), strict=True))


def _useful_until(skill: Array) -> Array:
    """Skill ripples with the wave period, so it is judged over five steps: (steps, channels) → (channels,)."""
    gone = skill.astype(float)[_AROUND].mean(axis=1) < LEAST_SKILL
    return np.where(gone.any(axis=0), _KNOTS_S[gone.argmax(axis=0)], np.inf)
