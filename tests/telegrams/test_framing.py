import math
import random
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.telegrams.decoder import MAX_SENDERS
from engine.telegrams.formats import FORMATS
from engine.telegrams.framing import LONGEST_LINE
from engine.telegrams.mark import COVERS, MARK
from engine.telegrams.nmea import SENTENCES
from engine.telegrams.values import Measured

HEADING = "$HEHDT,0.20,T*1D\r\n"
STATE = Measured(1773483330.2, 1.5, -13.8, 123.3, 60, 1, 2, 3, 1.25, 0.4, 0.2, 92.5, -0.32, 0.5, 9, 40, 48, 271)
FEEDS = {
    "nmea": {"sentences": list(SENTENCES), "pashr_maker": "sbg", "pashr_heave": "up", "target_m": [0.0, 0.0, 0.0]},
    "mdl": {"format": "mdl", "target_m": [0.0, 0.0, 0.0]},
    "text": {"format": "text", "columns": ["utc_s", "wave_m", "yaw_deg"]},
    "qualisys": {"transport": "qualisys", "flng_body": "FLNG"},
} | {name: {"format": name} for name in ("tss1", "em3000", "kmb")}


def tag(text):
    return f"\\{text}*{reduce(int.__xor__, text.encode()):02X}\\"


def cycle(feed, layout):
    return FORMATS[layout].write(feed.decoder._context.feed, {"": STATE, "flng": STATE}).replace(MARK, b"")


def kept(feed):
    return sum(len(framer.rest) for framer in feed.decoder._framers.values())


def test_every_format_is_tested_here():
    assert set(FEEDS) == set(FORMATS)


def test_a_datagram_is_not_a_sentence(wire):
    feed = wire()
    parts = [("$PSXN,20,0,0,0,0*3B\r\n$PSXN,23,1.25,-0.", "a:1"), (HEADING, "b:1"), ("40,359.80,0.32*11\r\n", "a:1")]
    telegrams = [telegram for part in parts for telegram in feed.send(*part)]
    assert [(telegram.kind, telegram.fault) for telegram in telegrams] == [
        ("PSXN,20", ""),
        ("HDT", ""),
        ("PSXN,23", ""),
    ]


def test_a_sentence_cut_short_does_not_take_the_next_with_it(wire):
    telegrams = wire().send("\x02noise$PSXN,23,1.2" + HEADING)
    assert [bool(telegram.fault) for telegram in telegrams] == [True, True, False]
    assert all(telegram.raw.isprintable() for telegram in telegrams)


def test_a_new_connection_is_not_joined_to_the_last(wire):
    feed = wire(format="tss1", transport="tcp")
    telegrams = [telegram for data in (":0A0040 -0032F", "", " 0125 -0040\r\n") for telegram in feed.send(data, "")]
    assert [telegram.fault for telegram in telegrams] == ["malformed"]


def test_a_feed_tied_to_a_tag_source_takes_no_other(wire):
    feed = wire(source="HE0001")
    mine = [tag("s:HE0001,n:17"), tag("d:X") + tag("s:HE0001"), tag("g:1-2-7,s:HE0001"), tag("g:2-2-7")]
    others = [tag("s:HE0002"), "", tag("g:2-2-8")]
    taken = [[t.fault for t in feed.send(f"UdPbC\0{tags}{HEADING}")] for tags in mine + others]
    assert taken == [[""]] * 4 + [[]] * 3 and feed.decoder.ignored == 3
    assert [t.fault for t in feed.send(tag("s:HE0002").replace("2*", "1*") + HEADING)] == ["checksum"]


def test_a_line_without_end_is_dropped_once_and_reading_goes_on(wire):
    feed = wire(format="text", columns=["wave_m"])
    telegrams = [telegram for data in ["0" * 1500] * 3 + ["1\n2\n"] for telegram in feed.send(data)]
    assert [telegram.fault or telegram.readings[0].values for telegram in telegrams] == ["too long", (2,)]


def test_real_traffic_after_simulated_is_soon_real_again(wire):
    feed = wire()
    feed.send(MARK)
    assert [feed.send(HEADING)[0].simulated for _ in range(COVERS + 2)] == [True] * COVERS + [False] * 2


@pytest.mark.parametrize("layout", FEEDS)
@settings(max_examples=40)
@given(sizes=st.lists(st.integers(1, 60), min_size=1, max_size=6), mark=st.sampled_from([b"", MARK]))
def test_a_stream_reads_the_same_however_it_is_cut(wire, layout, sizes, mark):
    keys = {"transport": "tcp"} | FEEDS[layout]
    feed = wire(**keys)
    stream = (mark + cycle(feed, layout)) * 12
    whole, telegrams, at = wire(**keys).send(stream, ""), [], 0
    while at < len(stream):
        size = sizes[at % len(sizes)]
        telegrams += feed.send(stream[at : at + size], "")
        at += size
    assert len(telegrams) >= len(whole) - 4 * (layout == "em3000") >= 8
    assert repr(telegrams) == repr(whole[-len(telegrams) :])
    assert {(telegram.fault, telegram.simulated) for telegram in telegrams} == {("", bool(mark))}


@pytest.mark.parametrize("layout", FEEDS)
def test_random_damaged_and_truncated_bytes(wire, layout):
    feed, dice = wire(**FEEDS[layout], **{"require_checksum": False} if layout == "nmea" else {}), random.Random(1)
    good = cycle(feed, layout)
    loose = b"\r\n".join(line.partition(b"*")[0] for line in good.splitlines()) + b"\r\n" if layout == "nmea" else good
    odd = [b"", b",", b"-", b"inf", b"nan", b"1e999", b"9" * 400, b"[" * 2000, b"\\", b"$", b"*", b"null", b"\xff\x7f"]
    faults = 0
    for _ in range(1500):
        cut = dice.randrange(len(loose))
        data = dice.choice(
            [
                dice.randbytes(dice.randrange(300)),
                good[:cut],
                good[cut:],
                loose[:cut] + dice.choice(odd) + loose[cut + dice.randrange(4) :],
                loose[:cut] + dice.randbytes(2) + loose[cut + 2 :],
            ]
        )
        for telegram in feed.send(data, f"10.0.0.1:{dice.randrange(50)}"):
            faults += bool(telegram.fault)
            assert not (telegram.fault and telegram.readings) and len(telegram.raw) <= LONGEST_LINE
            numbers = [value for reading in telegram.readings for value in reading.values]
            assert not any(map(math.isinf, [*numbers, telegram.utc_s, telegram.counter_s]))
        assert len(feed.decoder._framers) <= MAX_SENDERS and kept(feed) <= MAX_SENDERS * LONGEST_LINE
    assert faults > 100
    last = feed.send(good * 6, "10.0.0.2:1")[-1]
    assert not last.fault or "target_id" in last.fault


@pytest.mark.parametrize("layout", FEEDS)
@pytest.mark.parametrize("filler", [b"$", b"\\", b"#KMB", b"\x90", b"7"])
def test_an_endless_run_fills_no_buffer(wire, layout, filler):
    feed = wire(**FEEDS[layout])
    for _ in range(8):
        feed.send(filler * 700)
        assert kept(feed) <= LONGEST_LINE
