"""Packets in, a pair's samples out: synchronous and deterministic, with no clock of its own. For one thread."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from engine.intake.clock import Clocks
from engine.intake.faults import in_use, vessel_faults
from engine.intake.geometry import Datum
from engine.intake.lookout import Lookout
from engine.intake.pair import Pair
from engine.intake.ranges import RangeCheck
from engine.intake.reception import Reception
from engine.intake.report import Fault, FeedReport, SensorReport
from engine.intake.rows import LEAST_STEP_S, RowTimes
from engine.intake.spikes import Allowance
from engine.intake.timing import Stream
from engine.intake.track import LONGEST_WAIT_S, SECOND_READING_S, Checks, Track
from engine.intake.vessel import Vessel
from engine.readings import Packet, Quantity, Reading
from engine.samples import ACCURACIES, PAIR, WAVE, Samples
from engine.site import Site
from engine.site.columns import parse_column
from engine.site.feeds import Feed
from engine.site.sensors import AT_CENTRE

Sink = Callable[[Reading, Stream, float, float], object]  # with when it was measured, and now

SETTLING_S = 0.25  # after the first reading, for the other sensors to be heard
EMPTY_LAG_S = 1.9  # of the empty rows while no sensor works: after a stall, what was held up still finds its rows
FASTER = 0.8  # of the rows' period: sensors with a shorter one have readings between the rows
WIND_STALE_S = 10.0


class Intake:
    """`epoch_s` is engine time 0 on the packets' clock. Engine time, and every length, is at full scale."""

    def __init__(self, site: Site, epoch_s: float, datum: Sequence[float] | None = None) -> None:
        self._site, self._epoch_s, self._pace = site, epoch_s, math.sqrt(site.scale)
        self._pair, self._rows = Pair(site, Datum(*datum) if datum else None), RowTimes(site.live.rate_hz)
        self._vessels = {"flng": self._pair.flng, "carrier": self._pair.carrier}
        self._lookout, clocks = Lookout(site, self._pair), Clocks()
        self.receptions = {feed.name: Reception(feed, clocks) for feed in site.feeds}
        self._sinks: dict[tuple[str, str, Quantity], Sink | None] = {}
        checks = Checks(Allowance.of_channel(site.plausible, False), 0.0, site.plausible.height_m, site.scale)
        self._waves = {feed.name: Track(Quantity.WAVE, checks, []) for feed in site.feeds if _gives_wave(feed)}
        self._winds: dict[str, tuple[float, Vessel, Reading]] = {}  # by feed: the newest, and its time
        self._first_call_s = self._first_reading_s = math.inf
        self.channels = live_channels(site)
        self._nothing = Samples(self.channels, np.empty(0), np.empty((0, len(self.channels))))
        self.simulated = False

    @property
    def datum(self) -> tuple[float, ...] | None:
        """What fixes the axes. Given to a new intake, it makes the poses carry on without a step."""
        axes = self._pair.flng.axes
        return tuple(axes.datum) if axes else None

    def set_drafts(self, flng_m: float | None, carrier_m: float | None) -> None:
        self._pair.slow_height.set_drafts(flng_m, carrier_m)

    def set_alignment(self, across_m: float, yaw_deg: float) -> None:
        """Added to the carrier's relative sway and relative yaw."""
        self._pair.alignment = across_m, yaw_deg

    def _engine_time(self, clock_s: float) -> float:
        return (clock_s - self._epoch_s) * self._pace

    def take(self, packet: Packet) -> None:
        reception, sinks = self.receptions.get(packet.feed), self._sinks
        if reception is None:
            return
        now_s = self._engine_time(packet.received_s)
        for telegram, stream, measured_s in reception.take(packet):
            time_s = self._engine_time(measured_s)
            for reading in telegram.readings:
                key = packet.feed, reading.vessel, reading.quantity
                if key not in sinks:
                    sinks[key] = self._sink(reception.feed, reading)
                    self._first_reading_s = min(self._first_reading_s, now_s)
                if sink := sinks[key]:
                    sink(reading, stream, time_s, now_s)
                    self.simulated |= telegram.simulated

    def _sink(self, feed: Feed, reading: Reading) -> Sink | None:
        """Where such readings of this feed go."""
        vessel = self._vessels.get(reading.vessel or feed.vessel or "")
        if reading.quantity is Quantity.WAVE:
            return self._waves[feed.name].add
        if reading.quantity is Quantity.WIND:
            return partial(self._take_wind, feed.name, vessel or self._pair.flng)
        if vessel is None:
            return None
        sensor = next((each for each in vessel.hull.sensors if each.name == feed.sensor), None)
        if sensor is None and feed.sensor:  # its lever arms are unknown
            return None
        if reading.quantity is not Quantity.RANGE:
            return vessel.track(sensor or AT_CENTRE, reading.quantity).add
        if feed.target_m is None:
            return None
        check = self._pair.ranges[feed.name] = RangeCheck(vessel.name, (sensor or AT_CENTRE).at_m, feed.target_m)
        return lambda reading, _, time_s, __: check.measure(time_s, reading.values[0] * self._site.scale)

    def _take_wind(self, feed: str, vessel: Vessel, reading: Reading, _: Stream, time_s: float, __: float) -> None:
        self._winds[feed] = time_s, vessel, reading

    def _wind(self, now_s: float) -> tuple[float, float]:
        """Its speed and the true direction that it comes from, by the first sensor that works."""
        for time_s, vessel, reading in self._winds.values():
            speed_mps, bearing_deg = reading.values
            if now_s - time_s < WIND_STALE_S * self._pace and not math.isnan(speed_mps):
                return speed_mps * self._pace, (bearing_deg + vessel.heading_deg) % 360
        return math.nan, math.nan

    def samples(self, now_s: float) -> Samples:
        """The new rows. NaN stands for what is missing, and for a position too coarse for a gap."""
        now_s, rows = self._engine_time(now_s), self._rows
        reached_s, period_s = min(self._pair.flng.reached(now_s), self._pair.carrier.reached(now_s))
        if rows.first_s == math.inf and reached_s > -math.inf:
            rows.first_s = max(self._start_s(now_s), 0.0)
        if reached_s == math.inf:
            reached_s = now_s - EMPTY_LAG_S
        if reached_s < rows.first_s or reached_s < rows.measured_s + LEAST_STEP_S or now_s < 0:
            return self._nothing
        is_outpaced = 0 < period_s < FASTER * rows.period_s
        if not (rows.is_due(reached_s, period_s) or (is_outpaced and self._lookout.sees_breach(reached_s))):
            return self._nothing
        table = np.array([self._row(*times) for times in rows.until(reached_s, now_s)])
        return Samples(self.channels, table[:, 0], table[:, 1:]) if len(table) else self._nothing

    def _start_s(self, now_s: float) -> float:
        """Rows begin with the first readings that are believed, or empty if none comes. Infinite: not yet."""
        self._first_call_s = min(self._first_call_s, now_s)
        firsts = [track.samples[0].time_s for each in self._vessels.values() for track in each.tracks if track.samples]
        if firsts and now_s >= self._first_reading_s + SETTLING_S:
            return max(first_s for first_s in firsts if first_s < min(firsts) + SECOND_READING_S)
        return now_s - EMPTY_LAG_S if now_s >= self._first_call_s + EMPTY_LAG_S else math.inf

    def _row(self, time_s: float, stamp_s: float) -> list[float]:
        pair = self._pair
        row = [stamp_s, *pair.poses(time_s)]
        if self._waves:
            wave = next(filter(None, (track.continued(time_s) for track in self._waves.values())), None)
            row.append(wave.values[0] if wave else math.nan)
        return [*row, pair.accuracy.sigma_m, pair.slow_height.accuracy_m]

    def report(self, now_s: float) -> SensorReport:
        feeds = tuple(reception.report(now_s) for reception in self.receptions.values())
        now_s, pair = self._engine_time(now_s), self._pair
        is_current = now_s - self._rows.measured_s < 2 * LONGEST_WAIT_S
        errors = [error_m for check in pair.ranges.values() if (error_m := check.error_m(now_s)) is not None]
        wind_mps, wind_from_deg = self._wind(now_s)
        return SensorReport(
            feeds=feeds,
            faults=tuple(self._faults(feeds, now_s)),
            in_use=tuple(used for vessel in self._vessels.values() for used in in_use(vessel, now_s)),
            wind_mps=_known(wind_mps),
            wind_from_deg=_known(wind_from_deg) if is_current else None,
            heading_deg=_known(pair.flng.heading_deg % 360) if is_current else None,
            gap_accuracy_m=_known(pair.accuracy.sigma_m) if is_current else None,
            range_error_m=max(errors, key=abs, default=None),
            height_source=pair.slow_height.source,
        )

    def _faults(self, feeds: tuple[FeedReport, ...], now_s: float) -> Iterator[Fault]:
        yield from self._pair.accuracy.faults
        if self._pair.slow_height.is_absurd:
            yield Fault("carrier", "The vessels' GNSS heights differ impossibly, and are not used")
        silent: dict[str, set[str]] = {name: set() for name in self._vessels}  # each vessel's sensors
        for feed, state in zip(self._site.feeds, feeds, strict=True):
            if state.trouble:
                whose = "carrier" if feed.target_m else feed.vessel  # with no carrier there is no range either
                yield Fault(whose or "", f"{feed.name} {state.trouble}")
                for name in () if feed.target_m else _vessels_of(feed):
                    silent[name].add(feed.sensor or AT_CENTRE.name)
            elif feed.name in self._waves and (trouble := self._waves[feed.name].trouble(now_s)):
                yield Fault("", f"{feed.name}: wave {trouble}")
            elif feed.target_m and self._pair.lacks_ranges(feed.name, now_s):
                yield Fault("carrier", f"{feed.name} gives too few valid ranges")
        for name, vessel in self._vessels.items():
            yield from vessel_faults(vessel, now_s, silent[name])


def live_channels(site: Site) -> tuple[str, ...]:
    return PAIR + (WAVE,) * any(map(_gives_wave, site.feeds)) + ACCURACIES


def _gives_wave(feed: Feed) -> bool:
    return any(column and column.measure == "wave" for column in map(parse_column, feed.columns))


def _vessels_of(feed: Feed) -> set[str]:
    named = {column.vessel for column in map(parse_column, feed.columns) if column}
    return {*named, *feed.bodies, feed.vessel or ""} - {""}


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value
