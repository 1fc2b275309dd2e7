"""What the pipeline has produced, by time. The feed's thread adds to it; any thread may read."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from engine.alarms.journal import Journal
from engine.alarms.limit_use import LIMITS_DTYPE
from engine.envelope import Envelope
from engine.forecast.protocol import RISK_DTYPE, STEP_S, ModelStatus, forecast_dtype
from engine.ring import Ring
from engine.samples import Array, Samples
from engine.site.operation import Setting
from engine.timeline import Timeline

if TYPE_CHECKING:
    from engine.pipeline import Results

KEEP_S = 13 * 3600.0
LIVE_FORECASTS_S = 2 * 3600.0
MOST_SAMPLES = 2_000_000  # 5.5 hours at 100 Hz


@dataclass(frozen=True)
class Surroundings:
    """What the watch screen says besides the motions. None is unknown."""

    wind_mps: float | None = None
    wind_from_deg: float | None = None  # true
    heading_deg: float | None = None  # the FLNG's, true
    feeds: int = 0
    feeds_arriving: int = 0
    reasons: dict[str, str] = field(default_factory=dict)  # by an alarm's name: why it stands, or would


Standing = Setting | ModelStatus | Surroundings  # each holds until the next of its kind


class History:
    """Its memory is bounded: past `keep_s`, the oldest samples and forecasts are overwritten."""

    def __init__(
        self,
        setting: Setting,
        journal: Journal,
        channels: tuple[str, ...],
        forecast_channels: tuple[str, ...],
        period_s: float,
        keep_s: float = KEEP_S,
        is_live: bool = False,
    ) -> None:
        """A live one has no past to seek in, so it keeps few forecasts; and its memory is level from the start."""
        self.journal, self.period_s = journal, period_s
        self.channels, self.forecast_channels = channels, forecast_channels
        self.begins_s = self.end_s = -np.inf
        forecasts = int((LIVE_FORECASTS_S if is_live else keep_s) / STEP_S)
        self._samples = Ring(min(int(keep_s / period_s), MOST_SAMPLES), "f4", (len(channels),))
        self.row_types = {
            "forecasts": forecast_dtype(len(forecast_channels), mean="f4"),
            "risk": RISK_DTYPE,
            "limits": LIMITS_DTYPE,
        }
        self._rows = {kind: Ring(forecasts, dtype) for kind, dtype in self.row_types.items()}
        if is_live:
            self._samples.claim()
        self._settings, self._statuses = Timeline(setting), Timeline(ModelStatus())
        self._surroundings = Timeline(Surroundings())
        self._envelopes: dict[float, Envelope] = {}
        self._newest_s = 0.0
        self._lock = threading.Lock()
        self.sure_span_s = min(forecasts * 1.0, MOST_SAMPLES * period_s)  # held at any rate; origins may be 1 s apart

    @property
    def start_s(self) -> float:
        with self._lock:
            return max(self.begins_s, self._samples.whole_from_s, self._rows["forecasts"].whole_from_s)

    def add(self, results: "Results") -> None:
        self.add_samples(results.samples)
        self.add_rows(forecasts=results.forecasts, risk=results.risk, limits=results.limits)
        self.add_standing(results.statuses)
        self.journal.add(results.changes)
        self.end_s = results.now_s

    def add_samples(self, samples: Samples) -> None:
        with self._lock:
            self._samples.extend(samples.time, samples.values)
            self._newest_s = float(samples.time[-1]) if len(samples) else self._newest_s

    def add_rows(self, **rows_by_kind: Array) -> None:
        with self._lock:
            for kind, rows in rows_by_kind.items():
                self._rows[kind].extend(rows["time"], rows)

    def add_standing(self, timed: Iterable[tuple[float, Standing]]) -> None:
        with self._lock:
            for time_s, value in timed:
                if isinstance(value, Setting):
                    self._settings.add(time_s, value)
                elif isinstance(value, ModelStatus):
                    self._statuses.add(time_s, value)
                else:
                    self._surroundings.add(time_s, value)

    def samples(self, start_s: float, end_s: float) -> Samples:
        with self._lock:
            return Samples(self.channels, *self._samples.between(start_s, end_s))

    def envelope(self, span_s: float, now_s: float) -> Samples:
        """The span up to now, in bins. For one thread."""
        if span_s not in self._envelopes:
            self._envelopes[span_s] = Envelope(span_s, self.channels)
        return self._envelopes[span_s].until(now_s, self._newest_s, self.samples)

    def forecasts(self, start_s: float, end_s: float) -> Array:
        return self._between("forecasts", start_s, end_s)

    def risk(self, start_s: float, end_s: float) -> Array:
        return self._between("risk", start_s, end_s)

    def limits(self, start_s: float, end_s: float) -> Array:
        return self._between("limits", start_s, end_s)

    def _between(self, kind: str, start_s: float, end_s: float) -> Array:
        with self._lock:
            return self._rows[kind].between(start_s, end_s)[1]

    def forecast_means(self, start_s: float, end_s: float, step: int) -> Samples:
        """What each forecast made in that time said about one step ahead, by its origin."""
        with self._lock:
            made = self._rows["forecasts"].between(start_s, end_s, lambda rows: rows["mean"][:, step])
        return Samples(self.forecast_channels, *made)

    def setting(self, now_s: float) -> Setting:
        with self._lock:
            return self._settings.at(now_s)

    def status(self, now_s: float) -> ModelStatus:
        with self._lock:
            return self._statuses.at(now_s)

    def surroundings(self, now_s: float) -> Surroundings:
        with self._lock:
            return self._surroundings.at(now_s)
