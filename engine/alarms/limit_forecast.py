"""From a forecast of the motions to one of each limit's use."""

import zlib
from collections.abc import Mapping

import numpy as np

from engine.alarms.gauges import Gauge, Gauges
from engine.alarms.limit_use import CAUTION_HORIZON, LIMITS_DTYPE, USE_HORIZONS_S
from engine.alarms.peaks import GUMBEL_BAND, PeakForecast, Peaks, up_to_horizons
from engine.clearance.fittings import Strains
from engine.forecast.protocol import AHEAD_S, BAND_SIGMAS, STEPS, step_of
from engine.samples import GAP_ACCURACY, HEIGHT_ACCURACY, LEAST_GAP, PAIR, Array, Samples, has_gap
from engine.site import Site
from engine.state import Stateful

BATCH = 200  # forecasts at a time, which bounds the memory for their 50 poses each
MOST = 1000.0  # well within a half-precision number
ACCURACY_OF = {Gauge.FENDERS: GAP_ACCURACY, Gauge.ACROSS: GAP_ACCURACY, Gauge.UP: HEIGHT_ACCURACY}
_HORIZON_STEPS = [step_of(horizon) for horizon in USE_HORIZONS_S]

# The errors that move a fitting, taken as independent; each with the pose's channel that stands for it at rest.
_ERRORS = {f"relative_{dof}": f"lngc_{dof}" for dof in ("surge_m", "sway_m", "heave_m", "yaw_deg")} | {
    name: name for name in PAIR if name.endswith(("roll_deg", "pitch_deg"))
}


class LimitForecast(Stateful):
    STATE = ("_peaks", "_since_last")

    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        self._channels = tuple(name for name in channels if name != LEAST_GAP)
        self._least_gap = channels.index(LEAST_GAP) if LEAST_GAP in channels else None
        self.gauges = gauges = Gauges(site, self._channels)
        self._members = {gauge: bounds for gauge in Gauge if len(bounds := gauges.of(gauge))}
        # The gauges that have bounds; where each one's begin; and all of them, padded to one length with the last.
        self._watched = np.array(list(self._members), int)
        self._first, last = (np.array([own[end] for own in self._members.values()], int) for end in (0, -1))
        self._table = np.minimum(
            self._first[:, None] + np.arange(max(last - self._first, default=0) + 1), last[:, None]
        )
        self._square_slopes = np.square(_slopes(gauges, channels) / BAND_SIGMAS).astype(np.float32)
        self._keys = [zlib.crc32(repr(bound.identity).encode()) for bound in gauges.bounds]
        self._peaks = PeakForecast(self._keys)
        self._since_last = np.full(len(gauges.bounds), np.nan)  # each excursion's peak since the last forecast

    def restore(self, state: Mapping[str, Array]) -> None:
        super().restore(state)
        if self._keys != state["_peaks._keys"].tolist():
            self._since_last = np.full(len(self._keys), np.nan)

    def observe(self, samples: Samples, forecasts: Array) -> Array:
        """One row of `LIMITS_DTYPE` for each forecast made at these samples."""
        rows = np.zeros(len(forecasts), LIMITS_DTYPE)
        rows["time"] = forecasts["time"]
        rows["use"] = rows["chance"] = rows["when_s"] = rows["gap_band_m"] = np.nan
        if self._least_gap is not None:
            rows["gap_band_m"] = np.minimum(forecasts["half_width"][:, _HORIZON_STEPS, self._least_gap], MOST)
        if self._members:
            self._follow(rows, samples, forecasts)
        return rows

    def _follow(self, rows: Array, samples: Samples, forecasts: Array) -> None:
        measured = self.gauges.excursions(samples.select(self._channels).values)
        origins = np.searchsorted(samples.time, forecasts["time"])
        padded = np.column_stack([self._since_last, measured, np.full(len(measured), np.nan)])
        since_last = np.fmax.reduceat(padded, np.append(0, origins + 2), axis=1)
        self._since_last = since_last[:, -1]
        for start in range(0, len(forecasts), BATCH):
            batch = slice(start, min(start + BATCH, len(forecasts)))
            at = origins[batch]
            self._fill(rows[batch], forecasts[batch], since_last[:, batch], measured[:, at], self._doubts(samples[at]))

    def _doubts(self, samples: Samples) -> Array:
        """One σ by which live sensors may be off, which no comparison with their own values can show."""
        doubts = np.zeros((len(self._keys), len(samples), 1))
        for gauge, channel in ACCURACY_OF.items():
            if gauge in self._members and channel in samples.channels:
                doubts[self._members[gauge], :, 0] = np.nan_to_num(samples.column(channel))
        return doubts

    def _fill(self, rows: Array, forecasts: Array, since_last: Array, present: Array, doubts: Array) -> None:
        gauges, shape = self.gauges, (-1, len(forecasts), STEPS)
        poses = forecasts["mean"].reshape(len(forecasts) * STEPS, -1)
        strains = gauges.strains(poses, np.float32)  # good to a tenth of a millimetre, and twice as quick
        paths = gauges.excursions_at(poses, strains).reshape(shape)
        sigmas = np.sqrt(self._square_slopes @ np.square(forecasts["half_width"]).reshape(len(poses), -1).T)
        sigmas = sigmas.reshape(shape) + 1e-6

        mean, below, above = self._peaks.observe(rows["time"], since_last, present, paths, sigmas)
        peaks = Peaks(mean, np.hypot(below, GUMBEL_BAND[0] * doubts), np.hypot(above, GUMBEL_BAND[1] * doubts))
        stages, now = gauges.stages.T[..., None, None], present[..., None]
        chances = np.where(now > stages, 1.0, peaks.chance_above(stages))  # (stages, bounds, forecasts, horizons)
        chances = np.where(np.isfinite(stages), np.maximum.accumulate(chances, axis=-1), np.nan)
        ends = np.maximum([mean, mean - peaks.below, mean + peaks.above], now)
        use = (np.maximum.accumulate(ends, axis=-1) / gauges.limits[:, None, None]).clip(-MOST, MOST)

        watched, each = self._watched, np.arange(len(rows))[:, None]
        worst = rows["bound"][:, watched] = use[2, self._table].argmax(axis=1).swapaxes(0, 1)
        worst = worst + self._first[:, None]  # (forecasts, gauges, horizons)
        rows["use"][:, watched] = use.transpose(1, 2, 3, 0)[worst, each[..., None], np.arange(len(USE_HORIZONS_S))]
        rows["chance"][:, watched] = 1 - np.multiply.reduceat(1 - chances, self._first, axis=1).transpose(2, 1, 3, 0)
        bound = worst[..., CAUTION_HORIZON]
        path, sigma = (part[bound, each, None, : _HORIZON_STEPS[CAUTION_HORIZON] + 1] for part in (paths, sigmas))
        margins = np.maximum(gauges.stages[bound][..., None] - path, 0) / sigma
        rows["when_s"][:, watched] = AHEAD_S[margins.argmin(axis=-1)]
        if strains is not None:
            self._name_parts(rows, strains)

    def _name_parts(self, rows: Array, strains: Strains) -> None:
        """The fender and the hawser whose own path peaks highest."""
        for gauge, parts in self.gauges.loaded:
            peaks = up_to_horizons(strains[gauge][parts].reshape(len(parts), -1, STEPS))
            rows["part"][:, gauge] = parts[peaks.argmax(axis=0)]


def _slopes(gauges: Gauges, channels: tuple[str, ...]) -> Array:
    """Roughly how far an error in each channel moves each excursion: (bounds, channels)."""
    slopes, nudge = np.zeros((len(gauges.bounds), len(channels))), 0.1
    if has_gap(channels):
        rest = np.zeros((3, len(channels)))
        for error, name in _ERRORS.items():
            poses = rest.copy()
            poses[1:, channels.index(name)] = nudge, -nudge
            moved = gauges.excursions(poses)
            slopes[:, channels.index(error)] = np.abs(moved[:, 1:] - moved[:, :1]).mean(axis=1) / nudge
    for index in gauges.of(Gauge.MOTIONS):
        slopes[index] = np.array(channels) == gauges.bounds[index].channel
    return slopes
