"""Sensors of the tests' own: their geometry and sentences share no code with the product's decoder or its traffic."""

import math
from functools import reduce
from operator import attrgetter
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engine.clearance.gap import corner_gaps
from engine.intake.intake import Intake
from engine.pipeline import Measuring
from engine.readings import Packet
from engine.samples import Samples
from engine.site import Site

START_S = 1_773_482_400.0  # 2026-03-14 10:00 UTC
SPARE = {"name": "spare", "at_m": [30.0, -5.0, 3.0], "antenna_m": [70.0, 8.0, 30.0]}


def waves(time):
    sizes = np.array([0.4, 0.3, 0.5, 0.4, 0.3, 0.1, 0.5, 0.3, 0.8, 0.8, 0.5, 0.15])
    return sizes * np.sin(time[:, None] * np.linspace(0.45, 0.7, 12) + np.arange(12))


def sentence(body):
    return f"${body}*{reduce(lambda total, letter: total ^ ord(letter), body, 0):02X}\r\n".encode()


def minutes(degrees, width, sides):
    return f"{int(abs(degrees)):0{width}}{abs(degrees) % 1 * 60:010.7f},{sides[int(degrees < 0)]}"


def gga(seen):
    ms = round(seen.utc * 1000) % 86_400_000
    clock = f"{ms // 3_600_000:02}{ms // 60_000 % 60:02}{ms % 60_000 / 1000:06.3f}"
    place = f"{minutes(seen.latitude, 2, 'NS')},{minutes(seen.longitude, 3, 'EW')}"
    return f"GPGGA,{clock},{place},{seen.fix},12,0.8,{seen.height:.3f},M,0.0,M,,"


WRITERS = {
    "GGA": lambda seen: sentence(gga(seen)),
    "HDT": lambda seen: sentence(f"HEHDT,{round(seen.heading, seen.digits) % 360:.{seen.digits}f},T"),
    "PSXN": lambda seen: (
        sentence(f"PSXN,20,0,0,{seen.heading_flag},0")
        + sentence(
            "PSXN,23,"
            + ",".join(
                f"{value:.{seen.digits}f}"
                for value in (seen.roll, seen.bow_up, round(seen.heading, seen.digits) % 360, -seen.heave)
            )
        )
    ),
    "PRDID": lambda seen: sentence(f"PRDID,{seen.bow_up:.3f},{seen.roll:.3f},{round(seen.heading, 3) % 360:.3f}"),
    "TSS1": lambda seen: (
        b":000000 % 05dF% 05d % 05d\r\n" % tuple(round(100 * value) for value in (seen.heave, seen.roll, seen.bow_up))
    ),
}


class Rig:
    """The FLNG's rest lies at `spot`: latitude, longitude and the heading of x."""

    start_s, waves, sentence = START_S, staticmethod(waves), staticmethod(sentence)

    def __init__(self, site):
        self.site, self.motion, self.spot, self.utc_s = site, waves, (-13.8, 123.3, 359.95), START_S

    def edit(self, change):
        document = self.site.model_dump(exclude_none=True, exclude_defaults=True)
        change(document)
        self.site = Site.model_validate(document)

    def add_feed(self, name, **keys):
        feed = {"name": name, "transport": "udp", "port": 20000 + len(self.site.feeds)} | keys
        self.edit(lambda document: document.setdefault("feeds", []).append(feed))

    def add_spare(self):
        self.edit(lambda document: document["flng"]["sensors"].append(SPARE))
        self.add_feed("FLNG spare", vessel="flng", sensor="spare")

    def gap(self, time):
        return corner_gaps(self.site, self.motion(time)).min(axis=1)

    def body(self, vessel, time):
        pose = self.motion(time)[:, :6] if vessel == "flng" else self.motion(time)[:, 6:]
        centre = pose[:, :3] + (self.site.carrier_at_rest if vessel == "carrier" else 0)
        return centre, Rotation.from_euler("ZYX", pose[:, :2:-1], degrees=True), pose[:, 2]

    def see(self, feed, time):
        """Latitude and longitude by the ellipsoid's two radii of curvature, to second order."""
        hull = self.site.flng if feed.vessel == "flng" else self.site.carrier
        sensor = next(sensor for sensor in hull.sensors if sensor.name == feed.sensor)
        centre, turn, heave = self.body(feed.vessel, time)
        x, y, z = (centre + turn.apply(sensor.antenna_m or sensor.at_m)).T
        latitude, longitude, bearing = np.radians(self.spot)
        north, east = x * np.cos(bearing) + y * np.sin(bearing), x * np.sin(bearing) - y * np.cos(bearing)
        across = 6378137.0 / math.sqrt(1 - 0.00669438 * math.sin(latitude) ** 2)
        along = across**3 * (1 - 0.00669438) / 6378137.0**2
        latitudes = latitude + north / along - east**2 * math.tan(latitude) / (2 * across * along)
        swept = east / (across * np.cos(latitudes))
        mounting = Rotation.from_euler("ZYX", sensor.mounting_deg[::-1], degrees=True)
        yaw, pitch, roll = (turn * mounting).as_euler("ZYX", degrees=True).T
        columns = {
            "time": time,
            "utc": self.utc_s + time,
            "latitude": np.degrees(latitudes),
            "longitude": (np.degrees(longitude + swept) + 180) % 360 - 180,
            "height": z + 40.0,
            "heading": self.spot[2] - yaw + np.degrees(swept) * math.sin(latitude),
            "roll": roll,
            "bow_up": -pitch,
            "heave": heave + turn.apply(sensor.at_m)[:, 2] - sensor.at_m[2],
        }
        return [
            SimpleNamespace(**dict(zip(columns, row, strict=True)), fix=4, heading_flag=0, digits=3, late=0.0)
            for row in np.column_stack(list(columns.values())).tolist()
        ]

    def send(self, name, seconds=20, rate_hz=10, kinds=("GGA", "HDT", "PSXN"), spoil=None, phase_s=0.0, apart=False):
        """`spoil` may change what is seen; its `late` delays the packet, and None loses it."""
        feed, packets = next(feed for feed in self.site.feeds if feed.name == name), []
        for seen in self.see(feed, phase_s + np.arange(round(seconds * rate_hz)) / rate_hz):
            if spoil:
                spoil(seen)
            if seen.late is not None:
                parts = [WRITERS[kind](seen) for kind in kinds]
                arrival_s = START_S + seen.time + seen.late
                packets += [Packet(name, "", arrival_s, data) for data in (parts if apart else [b"".join(parts)])]
        return packets

    def both(self, seconds=20, flng=None, carrier=None, **how):
        own = self.send("FLNG motion", seconds, spoil=flng, **how)
        return own + self.send("Carrier motion", seconds, spoil=carrier, **how)

    def run(self, packets, intake=None, until_s=0.0):
        """As the live engine does: after each packet, and every 50 ms."""
        intake = intake or Intake(self.site, START_S)
        packets = sorted(packets, key=attrgetter("received_s"))
        ticks = np.arange(packets[0].received_s, max(packets[-1].received_s, START_S + until_s), 0.05).tolist()
        parts, given_s, reports = [], [], []
        for event in sorted(packets + [Packet("", "", tick, b"") for tick in ticks], key=attrgetter("received_s")):
            intake.take(event)
            if len(samples := intake.samples(event.received_s)):
                parts.append(samples)
                given_s += [(event.received_s - START_S) * self.site.scale**0.5] * len(samples)
            if not reports or event.received_s - START_S > reports[-1][0] + 0.5:
                reports.append((event.received_s - START_S, intake.report(event.received_s)))
        time, values = (np.concatenate([getattr(part, name) for part in parts]) for name in ("time", "values"))
        assert (np.diff(time) > 0).all() and (time <= np.array(given_s) + 1e-9).all()
        return Outcome(self, intake, Samples(intake.channels, time, values), np.array(given_s), reports)


class Outcome:
    def __init__(self, rig, intake, samples, given_s, reports):
        self.intake, self.samples, self.time, self.given_s, self.reports = (
            intake,
            samples,
            samples.time,
            given_s,
            reports,
        )
        self._rig, self.report = rig, reports[-1][1]
        self.gap = corner_gaps(rig.site, samples.values[:, :12]).min(axis=1)

    def error(self, behind_s=0.0):
        """Of the gap; NaN where it is unknown."""
        return np.abs(self.gap - self._rig.gap(self.time - behind_s))

    def faults(self, after_s=2.0):
        return {fault.text for time, report in self.reports if time > after_s for fault in report.faults}

    def alarms(self):
        """When each first rose, by the clock."""
        measuring, risen = Measuring(self._rig.site, self.samples.channels), {}
        breaks = np.flatnonzero(np.diff(self.given_s // 0.5)) + 1
        for rows in np.split(np.arange(len(self.time)), breaks):
            for change in measuring.advance(self.samples[rows], self.given_s[rows[-1]]).changes:
                if change.active and change.alarm in ("gap_breach", "data_lost"):
                    row = min(np.searchsorted(self.time, change.time), len(self.time) - 1)
                    risen.setdefault(change.alarm, self.given_s[row] if change.alarm == "gap_breach" else change.time)
        return risen


@pytest.fixture
def rig(site):
    return Rig(site)
