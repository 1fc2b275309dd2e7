"""Real logs and records, and what other parsers make of them."""

from datetime import datetime

import numpy as np
import pynmea2
import pytest
from pynmeagps import NMEAReader
from pytest import approx


@pytest.fixture(scope="module")
def log(shared, wire):
    def read(name, **keys):
        feed, telegrams = wire(**keys), []
        for line in (shared / f"formats/samples/openrvdas/NBP1406_{name}-2014-08-01").read_text().splitlines():
            stamp, sentence = line.split(" ", 1)
            telegrams += feed.send(sentence + "\r\n", at=datetime.fromisoformat(stamp).timestamp())
        assert len(telegrams) == 5000
        return telegrams

    return read


def series(telegrams, quantity):
    return np.array([r.values for telegram in telegrams for r in telegram.readings if r.quantity == quantity])


def correlation(one, other):
    count = min(len(one), len(other))
    return np.corrcoef(one[:count], other[:count])[0, 1]


@pytest.mark.parametrize("name", ["seap", "s330", "gyr1", "PCOD"])
def test_real_logs_read_as_two_other_parsers_read_them(log, values, name):
    telegrams = log(name)
    assert not any(telegram.fault or telegram.simulated for telegram in telegrams)
    compared = [telegram for telegram in telegrams if telegram.readings][::7]
    for telegram in compared:
        ours, first, second = values(telegram), pynmea2.parse(telegram.raw), NMEAReader.parse(telegram.raw + "\r\n")
        if telegram.kind == "GGA":
            assert ours["position"] == approx((first.latitude, first.longitude), abs=1e-11)
            assert ours["position"] == approx((second.lat, second.lon), abs=1e-9)
            assert ours["height"] == approx((second.alt + (second.sep or 0),))
            clock = first.timestamp
            of_day_s = clock.hour * 3600 + clock.minute * 60 + clock.second + clock.microsecond / 1e6
            assert telegram.utc_s % 86400 == approx(of_day_s, abs=1e-5)
        elif telegram.kind == "HDT":
            assert ours["heading"] == (float(first.heading),) == (second.headingT,)
        else:
            assert ours["attitude"] + ours["heave"] == (first.roll, -first.pitch, -first.heave)
    assert len(compared) > 100


def test_the_seapaths_heave_rises_with_their_gnss_height_and_they_agree(log):
    one, other = log("seap"), log("s330")
    for telegrams in one, other:
        assert correlation(series(telegrams, "heave")[:, 0], series(telegrams, "height")[:, 0]) > 0.9

    def at(telegrams, quantity, column, time):
        own = [telegram.utc_s for telegram in telegrams if telegram.kind == "GGA"]
        found = series(telegrams, quantity)[:, column]
        return np.interp(time, own[: len(found)], found)

    time = 1406851200 + np.arange(5, 600)
    for channel in ("attitude", 0), ("attitude", 1), ("heave", 0):
        assert correlation(at(one, *channel, time), at(other, *channel, time)) > 0.99


def test_a_receiver_1024_weeks_behind_across_midnight(log):
    telegrams = log("PCOD")
    assert all(telegram.wrong_date for telegram in telegrams if telegram.kind == "ZDA")
    assert telegrams[1].utc_s == approx(datetime.fromisoformat("2014-07-31T23:59:59.226Z").timestamp(), abs=1e-5)


def test_a_receiver_with_no_checksums_needs_the_setting(log):
    assert all(telegram.fault for telegram in log("gp02"))
    telegrams = log("gp02", require_checksum=False)
    assert not any(telegram.fault or telegram.wrong_date for telegram in telegrams)
    assert telegrams[0].utc_s == 1406851200


def test_real_km_binary(shared, wire):
    full, partial = (
        wire(format="kmb").send((shared / f"formats/samples/kmb/{name}.kmb").read_bytes())
        for name in ("full_solution", "attitude_only")
    )
    assert (len(full), len(partial)) == (204, 102) and not any(telegram.fault for telegram in full + partial)
    assert correlation(series(full, "heave")[:, 0], series(full, "height")[:, 0]) > 0.999
    assert np.median(np.diff([telegram.utc_s for telegram in full])) == approx(0.01, abs=1e-3)
    assert np.isnan(series(partial, "position")).all() and np.isfinite(series(partial, "attitude")).all()


@pytest.mark.parametrize(
    ("name", "source", "count"), [("single", "HE0001", 1), ("two_tags", "HE0001", 1), ("many_sentences", "IN0001", 8)]
)
def test_iec_61162_450_datagrams(shared, wire, name, source, count):
    data = (shared / f"formats/samples/iec61162_450/{name}.bin").read_bytes()
    assert [telegram.fault for telegram in wire(source=source).send(data)] == [""] * count
    assert not wire(source="XX0009").send(data)
