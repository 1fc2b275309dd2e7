"""One ship's log as one body's samples: its sensors' own values, on the times of its motion sensor."""

import math
from collections import ChainMap, Counter
from collections.abc import Iterable
from functools import partial

import numpy as np
import pymap3d

from engine.intake.clock import DRIFT, Clocks
from engine.intake.geometry import Datum, FixedAxes
from engine.intake.reception import Reception
from engine.intake.spikes import Allowance, Sample
from engine.intake.track import ANGLES, SAME_TIME_S, Checks, Track
from engine.readings import Packet, Quantity
from engine.records.log_lines import Entry
from engine.samples import DOFS, Array, Samples, wrap_degrees
from engine.site.feeds import Feed
from engine.site.schema import Plausible
from engine.telegrams.mark import MARK
from engine.telegrams.nmea import PARSERS

MOST_INSTRUMENTS = MOST_KINDS = 64
LONGEST_HOLE = 3.5  # of a sensor's periods: no longer one is interpolated
USED = (Quantity.ATTITUDE, Quantity.HEAVE, Quantity.HEADING, Quantity.POSITION)  # the first there is gives the times


class Instrument:
    """Its believed readings, stored compactly."""

    def __init__(self, limits: Plausible) -> None:
        self.tracks: dict[Quantity, Track] = {}
        self._parts: dict[Quantity, list[Array]] = {quantity: [] for quantity in USED}
        together: list[Track] = []
        for quantity in USED:
            checks = Checks(Allowance.of_channel(limits, quantity in ANGLES), 0.0, limits.height_m)
            self.tracks[quantity] = Track(quantity, checks, together)
            self.tracks[quantity].on_forget = partial(self._store, quantity)
        self._summed: set[bytes] = set()  # the kinds of sentence that have had a checksum
        self._has_gga = False

    def _store(self, quantity: Quantity, samples: list[Sample]) -> None:
        if samples:
            self._parts[quantity].append(np.array([(sample.time_s, *sample.values) for sample in samples]))

    def tables(self) -> dict[Quantity, Array]:
        """Each is time, then a track's values."""
        for quantity, track in self.tracks.items():
            self._store(quantity, track.samples)
        return {quantity: np.concatenate(parts) for quantity, parts in self._parts.items() if parts}

    def is_cut_short(self, sentence: bytes) -> bool:
        """One may lack a checksum, unless its kind has had one."""
        kind = sentence[3:6]
        if b"*" not in sentence:
            return kind in self._summed
        if len(self._summed) < MOST_KINDS:
            self._summed.add(kind)
        return False

    def is_superseded(self, sentence: bytes) -> bool:
        """GLL often has fewer digits than GGA, so it does not even fill GGA's holes."""
        self._has_gga |= sentence[3:6] == b"GGA"
        return self._has_gga and sentence[3:6] == b"GLL"


class LoneShip:
    def __init__(self, limits: Plausible, rejected: Counter[str]) -> None:
        self._limits, self._rejected, self.simulated = limits, rejected, False
        self.receptions: dict[tuple[str, str], Reception] = {}
        self._instruments: dict[str, Instrument] = {}
        self._clocks = Clocks(slew=DRIFT)  # so that the sensor's own intervals stay as they are

    def read(self, entries: Iterable[Entry]) -> Samples:
        """Each quantity comes from one instrument throughout: of those that have it, the one that has most others."""
        epoch_s = math.nan
        for entry in entries:
            epoch_s = entry.received_s if math.isnan(epoch_s) else epoch_s
            self._take(entry, epoch_s)
        found = sorted((instrument.tables() for instrument in self._instruments.values()), key=len, reverse=True)
        tables = ChainMap(*found)
        return _samples({quantity: tables[quantity] for quantity in USED if quantity in tables})

    def _take(self, entry: Entry, epoch_s: float) -> None:
        if entry.name not in self._instruments:
            if len(self._instruments) >= MOST_INSTRUMENTS:
                self._rejected[f"beyond {MOST_INSTRUMENTS} instruments"] += 1
                return
            self._instruments[entry.name] = Instrument(self._limits)
        instrument, data = self._instruments[entry.name], entry.data
        layout = "kmb" if entry.is_binary else "tss1" if data.startswith(b":") else "nmea"
        if layout == "nmea" and data.startswith(b"$"):
            if instrument.is_cut_short(data):
                self._rejected["no checksum"] += 1
                return
            if instrument.is_superseded(data):
                return
        if (entry.name, layout) not in self.receptions:
            feed = Feed.model_construct(
                name=entry.name, transport="udp", format=layout, require_checksum=False, sentences=list(PARSERS)
            )
            self.receptions[entry.name, layout] = Reception(feed, self._clocks)
        self.simulated |= data == MARK.strip()  # it goes to the NMEA decoder, whatever it marks
        packet = Packet("", "", entry.received_s, data if entry.is_binary else data + b"\r\n")
        for telegram, stream, time_s in self.receptions[entry.name, layout].take(packet):
            self.simulated |= telegram.simulated
            for reading in telegram.readings:
                if track := instrument.tracks.get(reading.quantity):
                    track.add(reading, stream, time_s - epoch_s, entry.received_s - epoch_s)


def _samples(tables: dict[Quantity, Array]) -> Samples:
    if not tables:
        return Samples((), np.empty(0), np.empty((0, 0)))
    time = next(iter(tables.values()))[:, 0]
    series = {quantity: _at(time, table) for quantity, table in tables.items()}
    columns: dict[str, Array] = {}
    if Quantity.ATTITUDE in series:
        columns["roll_deg"], columns["pitch_deg"] = series[Quantity.ATTITUDE].T
    if Quantity.HEAVE in series:
        columns["heave_m"] = series[Quantity.HEAVE][:, 0]
    heading_deg = 0.0
    if Quantity.HEADING in series:
        heading_deg = _first(series[Quantity.HEADING], tables[Quantity.HEADING])[0]
        columns["yaw_deg"] = wrap_degrees(heading_deg - series[Quantity.HEADING][:, 0])
    if Quantity.POSITION in series:
        latitude, longitude, _ = pymap3d.ecef2geodetic(*_first(series[Quantity.POSITION], tables[Quantity.POSITION]))
        axes = FixedAxes(Datum(float(latitude), float(longitude), heading_deg, 0.0, 1.0), 1.0)
        places = np.fromiter((axes.place(point, math.inf) for point in series[Quantity.POSITION]), complex, len(time))
        columns["surge_m"], columns["sway_m"] = places.real, places.imag
    channels = tuple(name for name in DOFS if name in columns)
    return Samples(channels, time, np.column_stack([columns[name] for name in channels]))


def _first(series: Array, table: Array) -> list[float]:
    known = series[np.isfinite(series[:, 0])]
    return (known[0] if len(known) else table[0, 1:]).tolist()


def _at(time: Array, table: Array) -> Array:
    """Interpolated; NaN in a hole, and beyond the table's ends."""
    own = table[:, 0]
    values = np.column_stack([np.interp(time, own, column) for column in table[:, 1:].T])
    before = own[np.maximum(np.searchsorted(own, time + SAME_TIME_S) - 1, 0)]
    after = own[np.minimum(np.searchsorted(own, time - SAME_TIME_S), len(own) - 1)]
    outside = (time < own[0] - SAME_TIME_S) | (time > own[-1] + SAME_TIME_S)
    values[outside | (after - before > LONGEST_HOLE * np.median(np.diff(own)))] = np.nan
    return values
