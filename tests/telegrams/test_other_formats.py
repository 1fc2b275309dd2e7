import struct
from math import isnan, nan

import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from engine.telegrams.qualisys import frame_line

KMB = bytes.fromhex(
    "23 4B 4D 42 84 00 01 00 42 35 B5 69 00 C2 EB 0B 00 00 00 00 52 B8 1E 85 EB 91 2B C0"
    "29 5C 8F C2 F5 D4 5E 40 A4 70 6E 42 00 00 A0 3F CD CC CC BE 66 E6 B3 43 0A D7 A3 3E"
).ljust(132, b"\0")


def em3000(roll=125, pitch=-40, heave=-32, heading=35980, status=0x90):
    return struct.pack("<BBhhhH", status, 0x90, roll, pitch, heave, heading)


def all_invalid(telegram):
    return bool(telegram.readings) and all(isnan(value) for reading in telegram.readings for value in reading.values)


def test_tss1_roll_becomes_an_euler_angle_and_unsettled_is_invalid(wire, values):
    steep, unsettled, short = wire(format="tss1").send(
        ":000000  0000H 2000  3000\r\n:0A0040 -0032f 0125 -0040\r\n:0A0040 -0032F 0125 -004\r\n"
    )
    roll, pitch = values(steep)["attitude"]
    port = Rotation.from_euler("xyz", [roll, pitch, 0], degrees=True).apply([0, 1, 0])
    assert pitch == -30 and port[2] == approx(0.34202, abs=1e-5)  # sin 20°
    assert all_invalid(unsettled) and short.fault == "malformed"


def test_em3000_status(wire):
    old, reduced, bad, broken = wire(format="em3000").send(b"".join(em3000(status=s) for s in (0, 0x95, 0x9A, 0xA3)))
    assert not old.readings[0].reduced and reduced.readings[0].reduced and all_invalid(bad) and all_invalid(broken)


@pytest.mark.parametrize("offset", range(10))
@pytest.mark.parametrize("state", [{"roll": 0x90}, {"roll": 1, "pitch": 0, "heading": 0}, {"pitch": 0x90, "status": 0}])
def test_em3000_locks_on_to_the_true_stride_only(wire, values, offset, state):
    """With 0x90 among the data, and heading north, where a false stride passes the range checks at times."""
    frames = [em3000(**state, heave=heave) for heave in range(-40, 80, 4)]
    feed, stream = wire(format="em3000", transport="tcp"), b"".join(frames)[offset:]
    taken = [t.raw for byte in stream for t in feed.send(bytes([byte]), "") if not t.fault]
    assert len(taken) >= 15 and taken == [frame.hex(" ") for frame in frames[-len(taken) :]]


def test_em3000_finds_its_stride_again_after_noise(wire):
    feed = wire(format="em3000", transport="tcp")
    telegrams = feed.send(em3000() * 5 + b"\x01\x02\x03" * 9 + em3000(roll=7) * 5, "")
    assert [t.fault or t.readings[0].values[0] for t in telegrams] == [1.25] * 5 + ["malformed"] + [0.07] * 5


def test_a_stray_byte_does_not_shift_em3000_into_the_older_form(wire):
    frame = em3000(roll=1, pitch=0, heave=2, heading=0)
    telegrams = wire(format="em3000", transport="tcp").send(frame * 5 + b"\0" + frame * 5, "")
    assert [telegram.raw for telegram in telegrams] == [frame.hex(" ")] * 10


def test_kmb_signs_time_and_status_bits(wire, values):
    def with_status(status):
        return wire(format="kmb").send(KMB[:16] + struct.pack("<I", status) + KMB[20:])[0]

    telegram = with_status(0)
    assert telegram.utc_s == approx(1773483330.2, abs=1e-6) and not telegram.wrong_date
    found = values(telegram)
    assert found["attitude"] + found["heave"] + found["heading"] == approx((1.25, 0.4, -0.32, 359.8))
    assert found["position"] + found["height"] == approx((-13.785, 123.3275, 59.61))
    assert [name for name, value in values(with_status(0b100)).items() if isnan(value[0])] == ["heading"]
    assert [reading.quantity for reading in with_status(1 << 17).readings if reading.reduced] == ["attitude"]


def test_kmb_with_an_old_date_keeps_its_time_of_day(wire):
    (telegram,) = wire(format="kmb").send(KMB, at=1773483330.3 + 1024 * 7 * 86400)
    assert telegram.wrong_date and telegram.utc_s == approx(1773483330.2 + 1024 * 7 * 86400, abs=1e-5)


def test_a_kmb_record_cut_short_is_not_filled_from_the_next(wire):
    feed = wire(format="kmb")
    assert [telegram.fault for part in (KMB[:40], KMB) for telegram in feed.send(part)] == ["malformed", ""]


def test_mdl_forms(wire, values):
    feed = wire(format="mdl", target_m=[0.0, 0.0, 0.0], target_id=1)
    good = feed.send("01 0048.37 271.45\r\n01 0048.37 271.45 1C\r\n01 0048.37 271.45 3C\r\n000484 271450 1\r\n")
    assert [values(telegram)["range"] for telegram in good] == [(48.37, 271.45)] * 3 + [(48.4, 271.45)]
    wrong, other, lost, zero = feed.send(
        "01 0048.38 271.45 1C\r\n02 0048.37 271.45\r\n000484 271450 0\r\n01 0000.00 000.00\r\n"
    )
    assert wrong.fault == "checksum" and not other.readings and all_invalid(lost) and all_invalid(zero)


def test_text_columns_with_units_signs_and_vessels(wire):
    columns = ["time_ms", "skip", "wave_cm", "-carrier_z_mm", "flng_yaw_rad", "carrier_x_m", "carrier_y_m"]
    feed = wire(format="text", vessel=None, columns=columns, delimiter=";", missing_value=-999.0)
    row, lost, header, short = feed.send("1500;ok;12,5;40;0.1;1;2;\n1600;;;-999;;;\na;b;c;d;e;f;g\n1;2\n")
    assert row.counter_s == 1.5
    assert {(reading.vessel, reading.quantity): reading.values for reading in row.readings} == {
        ("", "wave"): (0.125,),
        ("carrier", "level"): (-0.04,),
        ("carrier", "place"): (1, 2),
        ("flng", "heading"): approx((354.27042,)),
    }
    assert all_invalid(lost) and header.fault == "malformed" and "7 columns" in short.fault


def test_text_on_a_stream_never_takes_half_a_line(wire, values):
    feed = wire(format="text", transport="tcp", columns=["wave_m"])
    taken = [t for data in ("25\n-1.5\n-1", "", ".75\n2.0\n") for t in feed.send(data, "")]
    assert [values(telegram)["wave"] for telegram in taken] == [(-1.5,), (2.0,)]


def test_datagrams_with_no_line_end(wire):
    assert wire().send("$HEHDT,0.20,T*1D")[0].readings
    assert not wire(format="text", columns=["wave_m"]).send("1.5")
    assert wire(format="text", columns=["wave_m"], line_ends=False).send("1.5")[0].readings[0].values == (1.5,)


def test_qualisys_attitude_comes_from_the_matrix_and_lost_bodies_are_invalid(wire, values):
    matrix = Rotation.from_euler("ZYX", [92, -0.4, 1.25], degrees=True).as_matrix().T.ravel().tolist()
    feed = wire(transport="qualisys", vessel=None, carrier_body="LNG carrier")
    bodies = [[1000, -250, 12, *matrix, 0.8], [0] * 12 + [-1], [nan] * 13, [1, 2, 3, *matrix, -1], [0] * 13]
    seen, *lost = feed.send(b"".join(frame_line(2_500_000, {"LNG carrier": body}) for body in bodies), "")
    expected = {"place": (1, -0.25), "level": (0.012,), "attitude": (1.25, -0.4), "heading": (268,)}
    assert values(seen) == {name: approx(value, abs=1e-4) for name, value in expected.items()}
    assert seen.counter_s == 2.5 and {reading.vessel for reading in seen.readings} == {"carrier"}
    assert [all_invalid(telegram) for telegram in lost] == [True] * 4
