import gzip
import struct
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.clearance.gap import corner_gaps
from engine.errors import InputError
from engine.feeds.traffic import traffic
from engine.records.record import Record
from engine.records.sensor_log import is_log, read_log
from engine.samples import ACCURACIES, DOFS, PAIR

START_S = 1_773_482_400.0
MOTION, TSS1 = "$PSXN,23,1.25,-0.40,359.80,0.32*11", ":0A0040 -0032F 0125 -0040"


def stamp(time_s):
    return datetime.fromtimestamp(time_s, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def save(path, lines, end="\n"):
    data = "".join(line + end for line in lines).encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


@pytest.fixture
def real(shared):
    return lambda name: shared / "formats" / "samples" / "openrvdas" / f"NBP1406_{name}-2014-08-01"


@pytest.mark.parametrize("telegram", [MOTION, TSS1])
@pytest.mark.parametrize(
    ("name", "prefix", "end"),
    [
        ("log", lambda time: f"{stamp(time)} ", "\n"),
        ("log.gz", lambda time: f"mru 1 {stamp(time)} ", "\r\n"),
        ("log.txt", lambda time: f"{time:.3f} ", "\r\r"),
        ("log.csv", lambda time: f"{stamp(time)[:-1].replace('T', ' ')},", " \r\n"),
    ],
)
def test_every_form_of_line_gives_the_same_motion(tmp_path, name, prefix, end, telegram):
    path = save(tmp_path / name, [prefix(START_S + tenth / 10) + telegram for tenth in range(30)], end)
    record = read_log(path, None, 1)
    assert is_log(path) and not record.simulated and not record.remarks
    assert record.samples.time == pytest.approx(np.arange(30) / 10, abs=1e-5)
    assert record.samples.channels == DOFS[2 : 5 + (telegram == MOTION)]
    assert record.samples.values[-1, :3] == pytest.approx([-0.32, 1.25, 0.40], abs=1e-3)


def test_a_model_test_is_scaled(tmp_path):
    path = save(tmp_path / "log", [f"{START_S + tenth / 10} {MOTION}" for tenth in range(11)])
    record = read_log(path, None, 64)
    assert (record.duration_s, *record.samples.values[0, :2]) == pytest.approx((8, -20.48, 1.25))


def test_rejected_lines_are_counted_and_told(tmp_path):
    lines = [f"{stamp(START_S + second)} {MOTION}" for second in range(10)]
    lines[3], lines[5], lines[7] = lines[3].replace("1.25", "9.25"), "restarting", lines[7][:-4]
    record = read_log(save(tmp_path / "log", lines), None, 1)
    assert record.remarks == ("3 rejected lines: no time stamp 1, no checksum 1, checksum 1",)
    assert record.samples.time.tolist() == [0, 1, 2, 4, 6, 8, 9]


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ([f"{START_S} $WIMWV,042.0,R,11.3,M,A*15"], "no usable motion"),
        ([f"{START_S} $PASHR,101530.200,359.80,T,1.25,-0.40,0.32,0.020,0.020,0.050,2,1*3B"], "set pashr_maker"),
        ([f"{START_S - back} {MOTION}" for back in (0, 60)], "line 2: time runs backwards"),
        ([f"Carrier motion {START_S} $WIMWV,042.0,R,11.3,M,A*15"], "no usable motion"),
    ],
)
def test_a_useless_log_gets_one_line(tmp_path, lines, complaint):
    with pytest.raises(InputError, match=complaint):
        read_log(save(tmp_path / "log", lines), None, 1)


def test_tables_and_unreadable_files_are_no_logs(tmp_path):
    table = save(tmp_path / "a.csv", ["time_s heave_m", *(f"{START_S + second} 0.5" for second in range(9))])
    (tmp_path / "b.gz").write_bytes(b"not gzip")
    assert not any(map(is_log, (table, tmp_path / "b.gz", tmp_path / "absent", tmp_path)))


@pytest.fixture(scope="module")
def pair(sea, site):
    samples = sea[:200]
    packets = traffic(Record("sea", samples), site, START_S, 10, 0.03)
    return samples, [
        (each.feed, stamp(each.received_s), line) for each in packets for line in each.data.decode().split()
    ]


@pytest.mark.parametrize("as_folder", [False, True])
def test_a_log_of_the_sites_feeds_gives_a_pair(tmp_path, pair, site, as_folder):
    samples, lines = pair
    if as_folder:
        for feed, name in (
            ("FLNG motion", "trial_flng-motion-2026-03-14"),
            ("Carrier motion", "Carrier motion.log.gz"),
        ):
            save(tmp_path / name, [" ".join(line[1:]) for line in lines if line[0] == feed])
        save(tmp_path / "README", ["Logged on the FLNG"])
    path = tmp_path if as_folder else save(tmp_path / "log", map(" ".join, lines))
    record = read_log(path, site, 1)
    assert is_log(path) and record.simulated and not record.remarks
    assert record.samples.channels == PAIR + ACCURACIES and record.period_s() == pytest.approx(0.1, abs=1e-3)
    assert record.duration_s == pytest.approx(samples.time[-1], abs=0.15)
    direct = np.interp(record.samples.time, samples.time, corner_gaps(site, samples.values[:, :12]).min(axis=1))
    assert np.std(corner_gaps(site, record.samples.values[:, :12]).min(axis=1) - direct) < 0.03


@pytest.mark.parametrize("bare", [False, True])
def test_binary_feeds_may_be_logged_in_hex_or_bare(tmp_path, sea, site, bare):
    site = site.model_copy(update={"feeds": [feed.model_copy(update={"format": "kmb"}) for feed in site.feeds]})
    for packet in traffic(Record("sea", sea[:50]), site, START_S, 10):
        with (tmp_path / packet.feed).open("ab") as file:
            file.write(packet.data if bare else f"{stamp(packet.received_s)} {packet.data.hex(' ')}\n".encode())
    record = read_log(tmp_path, site, 1)
    assert record.simulated and not record.remarks and record.duration_s > 7.5
    assert record.samples.column("lngc_roll_deg")[-1] == pytest.approx(sea.column("lngc_roll_deg")[49], abs=0.06)


def test_one_vessel_of_a_site_has_no_gap_and_other_names_are_one_ship(tmp_path, pair, site):
    own = [line for line in pair[1] if line[0] == "FLNG motion"]
    assert read_log(save(tmp_path / "a", map(" ".join, own)), site, 1).samples.channels == PAIR[:6]
    record = read_log(save(tmp_path / "b", ["x" + " ".join(line) for line in pair[1]]), site, 1)
    assert record.samples.channels == DOFS and record.simulated
    assert "taken as one ship's" in record.remarks[0]


@settings(max_examples=40, suppress_health_check=["function_scoped_fixture"])
@given(st.integers(0, 10**6), st.sampled_from(["pair", "ship", "binary"]))
def test_a_damaged_log_is_read_or_refused(tmp_path, pair, site, seed, kind):
    random = np.random.default_rng(seed)
    data = "\n".join(" ".join(line[kind == "ship" :]) for line in pair[1][:80]).encode()
    if kind == "binary":
        head = struct.Struct("<4sHHIIIdd5f")
        heads = (head.pack(b"#KMB", 132, 1, int(START_S) + at, 0, 0, 5, 5, 1, 1, 1, 1, 1) for at in range(9))
        data = b"".join(each.ljust(132, b"\0") for each in heads)
    damaged = np.frombuffer(data, np.uint8)[: random.integers(len(data))].copy()
    damaged[random.random(len(damaged)) < 0.004] = random.choice([random.integers(256), ord("9")])
    (tmp_path / "log").write_bytes(damaged.tobytes())
    with suppress(InputError):
        assert (np.diff(read_log(tmp_path / "log", site, 1).samples.time) > 0).all()


def test_the_two_seapaths_agree_and_have_the_right_signs(real):
    seap, s330 = (read_log(real(name), None, 1).samples for name in ("seap", "s330"))
    assert seap.channels == s330.channels == DOFS and (len(seap), len(s330)) == (714, 625)
    assert seap.values[0] == pytest.approx([0, 0, -0.78, 0.58, 1.09, 0], abs=1e-6)  # $PSXN,23,0.58,-1.09,218.83,0.78
    assert seap.column("yaw_deg")[1] == pytest.approx(218.83 - 218.65)
    assert seap.column("surge_m")[-1] / seap.time[-1] == pytest.approx(9.5 * 1852 / 3600, rel=0.05)
    seap = replace(seap[:620], time=seap.time[:620] + 0.70 - 0.16)  # by their first fixes' times
    for channel in DOFS[2:]:
        other = np.interp(seap.time, s330.time, s330.column(channel))
        assert np.corrcoef(seap.column(channel), other)[0, 1] > 0.99


@pytest.mark.parametrize(
    ("name", "channels", "rows"), [("gyr1", DOFS[5:], 5000), ("gp02", DOFS[:2], 1667), ("PCOD", DOFS[:2], 1000)]
)
def test_the_other_real_logs_lose_no_reading(real, name, channels, rows):
    record = read_log(real(name), None, 1)
    assert (record.samples.channels, len(record.samples)) == (channels, rows)
    assert np.ptp(np.diff(record.samples.time)) < 0.01
    assert len(record.remarks) == (name == "PCOD") and all("date is wrong" in remark for remark in record.remarks)
    if name != "gyr1":  # with no heading, x is north and y west; the course is about 220°
        north, west = record.samples.values[-1]
        assert np.degrees(np.arctan2(-west, north)) % 360 == pytest.approx(220, abs=3)


@pytest.mark.parametrize(("name", "channels"), [("full_solution", DOFS), ("attitude_only", DOFS[2:])])
def test_real_km_binary_files_keep_their_values(shared, name, channels):
    path = shared / "formats" / "samples" / "kmb" / f"{name}.kmb"
    samples = read_log(path, None, 1).samples
    _, roll, bow_up, heading, down = np.frombuffer(path.read_bytes(), "<f4").reshape(-1, 33)[:, 9:14].T
    assert is_log(path) and samples.channels == channels
    assert samples.values[:, -4:] == pytest.approx(
        np.column_stack([-down, roll, -bow_up, heading[0] - heading]), abs=1e-4
    )
    assert np.diff(samples.time) == pytest.approx(0.01, abs=0.0011)
