from dataclasses import replace
from itertools import islice

import numpy as np
import pymap3d
import pynmea2
import pytest
from pynmeagps import NMEAReader
from pytest import approx
from scipy.spatial.transform import Rotation

from engine.feeds.resampling import between_rows
from engine.feeds.sensing import Spot
from engine.feeds.traffic import traffic
from engine.records.record import Record
from engine.samples import PAIR, Samples, wrap_degrees
from engine.site.feeds import Feed
from engine.site.sensors import Sensor
from engine.telegrams.decoder import Decoder

START_S = 1773532790.0  # ten seconds before midnight
AT, ANTENNA, MOUNTING, TARGET = [20.0, -5.0, 3.0], [-90.0, 10.0, 30.0], [1.0, -2.0, 90.0], [10.0, 30.0, 12.0]
SPOT = Spot(60.0, 179.9995, 89.0)  # the sensor's heading crosses north, near the date line
POSE = ["carrier_x_mm", "-carrier_y_mm", "carrier_z_cm", "carrier_roll_rad", "carrier_pitch_deg", "carrier_yaw_deg"]
GNSS, MOTION, BASIN = (
    {"position", "height"},
    {"attitude", "heading", "heave"},
    {"place", "level", "attitude", "heading"},
)
FEEDS = {
    "usual": ({}, GNSS | MOTION),
    "tagged": ({"transport": "multicast", "address": "239.192.0.4", "source": "GP0002"}, GNSS | MOTION),
    "ths": ({"sentences": ["ZDA", "THS", "MWV"]}, {"heading", "wind"}),
    "prdid": ({"sentences": ["PRDID"]}, {"attitude", "heading"}),
    "pashr": ({"pashr_maker": "sbg", "pashr_heave": "down"}, GNSS | MOTION),
    "psxrad": ({"target_m": TARGET, "target_id": 150}, {"range"}),
    "mdl": ({"format": "mdl", "target_m": TARGET}, {"range"}),
    "tss1": ({"format": "tss1"}, {"attitude", "heave"}),
    "em3000": ({"format": "em3000"}, MOTION),
    "kmb": ({"format": "kmb"}, GNSS | MOTION),
    "text": ({"format": "text", "columns": ["utc_s", "skip", "wave_m", *POSE], "delimiter": " "}, BASIN | {"wave"}),
    "qualisys": ({"transport": "qualisys", "carrier_body": "LNGC"}, BASIN),
}


def rigged(site, scale=1.0, **keys):
    sensor = Sensor(name="s", at_m=AT, antenna_m=ANTENNA, mounting_deg=MOUNTING)
    feed = Feed(**{"name": "f", "vessel": "carrier", "sensor": "s", "transport": "udp", "port": 9} | keys)
    carrier = site.carrier.model_copy(update={"sensors": [sensor]})
    return site.model_copy(update={"carriers": [carrier], "feeds": [feed], "scale": scale})


def decoded(packets, site):
    """Each packet by a decoder that has heard no other."""
    found = {}
    for packet in packets:
        for telegram in Decoder(site.feeds[0]).decode(packet):
            assert telegram.simulated and not telegram.fault and not telegram.wrong_date
            for reading in telegram.readings:
                found.setdefault(reading.quantity.value, {})[packet.received_s] = reading.values
    return {name: (np.array(list(rows)) - START_S, np.array(list(rows.values()))) for name, rows in found.items()}


def expected(site, poses):
    """By scipy's rotations, at full scale."""
    flng, hull = (Rotation.from_euler("ZYX", poses[:, [i + 2, i + 1, i]], degrees=True) for i in (3, 9))
    centre = poses[:, 6:9] + site.carrier_at_rest
    sensor = hull * Rotation.from_euler("ZYX", MOUNTING[::-1], degrees=True)
    sight = sensor.inv().apply(poses[:, :3] + flng.apply(TARGET) - centre - hull.apply(AT))
    return centre + hull.apply(ANTENNA), centre + hull.apply(AT), sensor.as_euler("ZYX", degrees=True), sight


@pytest.mark.parametrize("scale", [1.0, 16.0])
@pytest.mark.parametrize("name", FEEDS)
def test_every_format_round_trips(site, swell, motions, name, scale):
    keys, quantities = FEEDS[name]
    site, pace = rigged(site, scale, **keys), scale**0.5
    found = decoded(traffic(swell, site, START_S, rate_hz=10, spot=SPOT), site)
    assert set(found) == quantities
    close = {"abs": 0.007 if name in ("tss1", "em3000", "mdl") else 2e-3 / scale}
    for quantity, (time, values) in found.items():
        assert time == approx(np.arange(round(200 / pace) + 1) / 10, abs=1e-5)
        time, values = time[3:-3], values[3:-3]  # the first and last rows are joined by lines
        poses = motions(time * pace)
        antenna, own, angles, sight = expected(site, poses)
        if quantity == "position":
            east, north, _ = pymap3d.geodetic2enu(*values.T, found["height"][1][3:-3, 0], *SPOT[:2], 0)
            assert np.hypot(east, north) == approx(np.hypot(*antenna.T[:2]) / scale, **close)
            bearing = SPOT.heading - np.degrees(np.arctan2(antenna[:, 1], antenna[:, 0]))
            assert wrap_degrees(np.degrees(np.arctan2(east, north)) - bearing) == approx(0, abs=1e-3)
        elif quantity in ("height", "heave"):
            height = (antenna if quantity == "height" else own)[:, 2] / scale
            assert np.ptp(values[:, 0] - height) < (0.012 if quantity == "height" else 0.025) / scale + close["abs"] * 2
        elif quantity == "heading":
            zero = 0 if quantities >= BASIN else SPOT.heading
            assert wrap_degrees(values[:, 0] - zero + angles[:, 0]) == approx(0, abs=0.007)
        elif quantity == "attitude":
            assert values == approx(angles[:, :0:-1], abs=0.007)
        elif quantity == "range":
            assert values[:, 0] == approx(np.linalg.norm(sight, axis=1) / scale, **close)
            assert wrap_degrees(values[:, 1] + np.degrees(np.arctan2(sight[:, 1], sight[:, 0]))) == approx(0, abs=0.007)
        elif quantity == "wind":
            assert values[:, 0] == approx(12 / pace)
        else:
            lengths = {"place": antenna[:, :2], "level": antenna[:, 2:], "wave": poses[:, 12:]}
            assert values == approx(lengths[quantity] / scale, **close)


def test_other_parsers_read_what_is_sent(site, swell):
    site = rigged(site, sentences=["ZDA", "GGA", "HDT", "PSXN", "PRDID", "MWV"])
    lines = next(traffic(swell, site, START_S)).data.splitlines(keepends=True)
    first, second = [pynmea2.parse(line.decode(), check=True) for line in lines], list(map(NMEAReader.parse, lines))
    assert len(lines) == 8 and None not in second
    assert first[1].datetime.timestamp() == START_S
    assert (first[2].latitude, first[2].longitude) == approx(Spot()[:2], abs=0.002)
    assert (second[2].lat, second[2].lon) == approx((first[2].latitude, first[2].longitude), abs=1e-9)


def test_packets_come_in_order_late_by_delay_and_jitter_and_repeatably(site, swell):
    feeds = [site.feeds[0].model_copy(update={"delay_s": 0.3}), site.feeds[1]]
    site = site.model_copy(update={"feeds": feeds})
    packets, again, other = (list(traffic(swell, site, START_S, jitter_s=0.05, seed=seed)) for seed in (1, 1, 2))
    assert packets == again != other and packets == sorted(packets, key=lambda packet: packet.received_s)
    for feed in feeds:
        late = [p.received_s - Decoder(feed).decode(p)[0].utc_s for p in packets if p.feed == feed.name]
        assert (min(late), max(late)) == approx((feed.delay_s, feed.delay_s + 0.05), abs=0.003)


def test_holes_stay_holes(site, swell):
    samples = swell.samples[(swell.samples.time <= 5) | (swell.samples.time >= 7)]
    samples.values[(samples.time > 10) & (samples.time < 12), PAIR.index("lngc_surge_m")] = np.nan
    site = rigged(site)
    found = decoded(traffic(replace(swell, samples=samples), site, START_S), site)

    def holes(quantity):
        time = found[quantity][0].round(2)
        assert np.isfinite(found[quantity][1]).all()
        return [(time[row], time[row + 1]) for row in np.flatnonzero(np.diff(time) > 0.11)]

    assert holes("position") == [(5, 7), (10, 12)] and holes("attitude") == holes("heave") == [(5, 7)]


def test_slow_sinkage_shows_in_the_height_and_not_in_the_heave(site):
    time = np.arange(1500.0)
    values = np.zeros((len(time), 12))
    values[:, 8] = 0.5 * np.sin(0.6 * time) - 1 - time / 1000
    site = rigged(site)
    found = decoded(traffic(Record("loading", Samples(PAIR, time, values)), site, START_S, rate_hz=1), site)
    assert np.ptp(found["height"][1][:, 0] - values[:, 8]) < 1e-3
    assert found["heave"][1][150:-150, 0] == approx(0.5 * np.sin(0.6 * time[150:-150]), abs=1e-3)


def test_one_body_plays_as_the_flng_and_sends_only_what_it_has(site, swell):
    record = Record("one", Samples(("heave_m",), swell.samples.time, swell.samples.values[:, 2:3]))
    packets = list(islice(traffic(record, site, START_S), 20))
    assert {packet.feed for packet in packets} == {site.feeds[0].name}
    assert [name for name, (_, values) in decoded(packets, site).items() if np.isfinite(values).any()] == ["heave"]


def test_a_yaw_through_180_degrees_takes_the_short_way():
    samples = Samples(("yaw_deg",), np.arange(4.0), np.array([[179.4], [179.8], [-179.8], [-179.4]]))
    assert between_rows(samples, 1.0, np.array([1.5]))[0, 0] % 360 == approx(180)
