"""A recording in the engine's own terms: how its events and samples are stored, and a past watch read back."""

import math
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from engine.alarms.deeds import Action, Deed
from engine.alarms.journal import Journal
from engine.catalogue import Change
from engine.errors import InputError
from engine.forecast.protocol import ModelStatus
from engine.history import KEEP_S, History, Standing, Surroundings
from engine.records.record import Record
from engine.samples import PAIR, WAVE, Array, Samples
from engine.site.operation import Operation, Setting
from engine.site.reader import parse_site
from engine.storage.recording import RecordingReader, StoredEvent

# How a closed recording's last remark ends. They are stored, and never change.
STOPPED, ENDED, MOVED_ON = LAST_WORDS = "The watch was stopped", "The operation ended", "goes on in a new recording"


@dataclass(frozen=True)
class Heading:
    """A recording's first event."""

    channels: tuple[str, ...]
    forecast_channels: tuple[str, ...]
    version: str  # of the Gapwatch that began it


@dataclass(frozen=True)
class Datum:
    """Where the fixed axes lie."""

    values: tuple[float, ...]


Event = Change | Deed | Standing | Heading | Datum
KINDS: dict[str, type] = {  # the names are stored, and never change
    "heading": Heading,
    "setting": Setting,
    "datum": Datum,
    "alarm": Change,
    "deed": Deed,
    "model": ModelStatus,
    "surroundings": Surroundings,
}
_NAMES = {kind: name for name, kind in KINDS.items()}
_parse_site = lru_cache(4)(parse_site)


def stored_event(time_s: float, event: Event) -> StoredEvent:
    if isinstance(event, Setting):
        operation = event.operation.model_dump(mode="json")
        body = {"site": event.site_text, "operation": operation, "epoch_s": event.epoch_s, "simulated": event.simulated}
    else:
        body = asdict(event)
    return time_s, _NAMES[type(event)], body


def _event(kind: str, body: dict[str, Any]) -> Event:
    if kind == "setting":
        site = _parse_site(body["site"], "the recorded site")
        return Setting(site, Operation(**body["operation"]), body["site"], body["epoch_s"], body["simulated"])
    if kind == "deed":
        body["action"] = Action(body["action"])
    return KINDS[kind](**{key: tuple(value) if isinstance(value, list) else value for key, value in body.items()})


def sample_dtype(channels: tuple[str, ...]) -> np.dtype[np.void]:
    return np.dtype([("time", "<f8"), *((name, "<f4") for name in channels)])


def stored_samples(samples: Samples, dtype: np.dtype[np.void]) -> Array:
    parts = (samples.time.astype("<f8")[:, None], samples.values.astype("<f4"))
    return np.hstack([part.view(np.uint8) for part in parts]).view(dtype)[:, 0]


class Recorded(RecordingReader):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        try:
            with self.reading():
                self.heading: Heading = self._all("heading")[0]
                self.settings: list[Setting] = self._all("setting")
                self.setting = self.settings[-1]
        except InputError:
            self.close()
            raise
        self._events_read = 0
        self._rows_read_s: dict[str, float] = {}

    def _all(self, kind: str) -> list[Any]:
        with self.reading():
            return [_event(kind, body) for *_, body in self.events(kind=kind)]

    def datum(self) -> tuple[float, ...] | None:
        return next((datum.values for datum in reversed(self._all("datum"))), None)

    def samples(self, channels: tuple[str, ...], after_s: float = -math.inf, until_s: float = math.inf) -> Samples:
        rows = self.rows("samples", sample_dtype(channels), after_s, until_s)
        return Samples(channels, rows["time"].copy(), structured_to_unstructured(rows[list(channels)], float))

    def record(self, until_s: float = math.inf) -> Record:
        """Its motions and its wave, on the recording's own clock."""
        samples = self.samples(tuple(name for name in self.heading.channels if name in (*PAIR, WAVE)), until_s=until_s)
        site, simulated = self.setting.site, self.setting.simulated
        return Record(self.path.name, samples, site.scale, simulated, site=site, rate_hz=site.live.rate_hz)

    def new_history(
        self, journal: Journal, start_s: float = -math.inf, keep_s: float = KEEP_S, is_live: bool = False
    ) -> History:
        """Empty; `fill` adds every event, and the rows from `start_s` on."""
        channels = self.heading.channels, self.heading.forecast_channels
        period_s = 1 / max(setting.site.live.rate_hz for setting in self.settings)
        history = History(self.settings[0], journal, *channels, period_s, keep_s, is_live)
        history.begins_s = start_s
        self._events_read, self._rows_read_s = 0, dict.fromkeys(("samples", *history.row_types), start_s)
        return history

    def fill(self, history: History, until_s: float) -> None:
        """Add what the history lacks: all events, and the rows up to that moment."""
        stored = self.events(self._events_read)
        self._events_read += len(stored)
        with self.reading():
            events = [(time_s, _event(kind, body)) for time_s, kind, body in stored]
        history.add_standing((time_s, event) for time_s, event in events if isinstance(event, Standing))
        history.journal.site = history.setting(math.inf).site
        history.journal.add(event for _, event in events if isinstance(event, Change | Deed))

        read_s = self._rows_read_s
        samples = self.samples(history.channels, read_s["samples"], until_s)
        rows = {kind: self.rows(kind, dtype, read_s[kind], until_s) for kind, dtype in history.row_types.items()}
        history.add_samples(samples)
        history.add_rows(**rows)
        for kind, time in {"samples": samples.time, **{kind: found["time"] for kind, found in rows.items()}}.items():
            read_s[kind] = float(time[-1]) if len(time) else read_s[kind]
        history.end_s = until_s
