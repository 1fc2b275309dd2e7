"""A record as the packets that a site's sensors would send, marked as simulated."""

import heapq
import math
from collections.abc import Iterator
from operator import attrgetter

import numpy as np

from engine.errors import InputError
from engine.feeds.sensing import Scene, Spot
from engine.readings import Packet
from engine.records.record import Record
from engine.samples import Array
from engine.site import Site
from engine.site.columns import parse_column
from engine.site.feeds import DATAGRAMS, LOOPBACK, Feed
from engine.site.sensors import AT_CENTRE, Sensor
from engine.telegrams.formats import simulated_packet
from engine.telegrams.values import Measured

BLOCK = 500  # cycles worked out at a time
FIRST_SENDER_PORT = 50000
OPEN_SEA = Spot()


def traffic(
    record: Record,
    site: Site,
    start_s: float,
    rate_hz: float = 10,
    jitter_s: float = 0,
    seed: int = 0,
    spot: Spot = OPEN_SEA,
    span_s: tuple[float, float] = (0, math.inf),
) -> Iterator[Packet]:
    """One packet for each feed and cycle, in order of arrival. A record of one body plays as the FLNG.

    `start_s` is the UTC of the record's first sample, and `span_s` the part to play, counted from it. Those, the
    rate and the jitter are by the sensors' clock, which at a site's scale of 1:N runs through the record √N times
    as fast. A packet arrives its feed's `delay_s` and up to `jitter_s` late, but never before the feed's previous one.
    """
    scene = Scene(record, site, spot)
    first, last = record.samples.time[[0, -1]]
    pace = math.sqrt(site.scale)
    end_s = min(span_s[1], (last - first) / pace)
    cycles = range(math.ceil(span_s[0] * rate_hz - 1e-6), math.floor(end_s * rate_hz + 1e-6) + 1)

    def packets(index: int, feed: Feed, sensors: dict[str, tuple[str, Sensor]]) -> Iterator[Packet]:
        random = np.random.default_rng([seed, index])
        sender = f"{feed.sender or LOOPBACK}:{FIRST_SENDER_PORT + index}" if feed.transport in DATAGRAMS else ""
        previous = -math.inf
        for opening in cycles[::BLOCK]:
            elapsed = np.arange(opening, min(opening + BLOCK, cycles.stop)) / rate_hz
            utc = np.round(start_s + elapsed, 3)  # as a telegram can state it
            elapsed = np.round(utc - start_s, 6)
            time = np.clip(first + elapsed * pace, first, last)
            common = {"utc": utc, "time": elapsed} | scene.sea(time)
            seen = {"": _rows(common)}
            for role, (vessel, sensor) in sensors.items():
                seen[role] = _rows(common | scene.motion(vessel, sensor, feed.target_m, time))
            arrivals = utc + feed.delay_s + random.uniform(0, jitter_s, len(utc))
            for row, arrival in enumerate(arrivals.tolist()):
                if data := simulated_packet(feed, {role: rows[row] for role, rows in seen.items()}):
                    previous = max(previous, arrival)
                    yield Packet(feed.name, sender, previous, data)

    feeds = [packets(index, feed, _sensors(feed, site)) for index, feed in enumerate(site.feeds)]
    return heapq.merge(*feeds, key=attrgetter("received_s"))


def _rows(measures: dict[str, Array]) -> list[Measured]:
    unknown = np.full(len(measures["utc"]), np.nan)
    table = np.column_stack([measures.get(name, unknown) for name in Measured._fields])
    return list(map(Measured._make, table.tolist()))


def _sensors(feed: Feed, site: Site) -> dict[str, tuple[str, Sensor]]:
    """The vessel and sensor behind each key of `Seen`."""
    named = {column.vessel for column in map(parse_column, feed.columns) if column} | set(feed.bodies)
    vessels = {vessel: vessel for vessel in sorted(named - {""})} | ({"": feed.vessel} if feed.vessel else {})
    sensors = {}
    for role, vessel in vessels.items():
        listed = {sensor.name: sensor for sensor in (site.flng if vessel == "flng" else site.carrier).sensors}
        if feed.sensor is not None and feed.sensor not in listed:
            raise InputError(f"feed {feed.name!r}: the {vessel} has no sensor named {feed.sensor!r}")
        sensors[role] = vessel, listed[feed.sensor] if feed.sensor else AT_CENTRE
    return sensors
