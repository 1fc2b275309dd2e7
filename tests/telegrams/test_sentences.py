from datetime import datetime
from math import isnan

import pynmea2
import pytest
from pytest import approx

from engine.records.sensor_log import read_log
from engine.site.feeds import Feed
from engine.telegrams.decoder import Decoder

GGA = "INGGA,101530.20,1347.123456,S,12319.654321,E,{},14,{},28.41,M,31.20,M,1.0,0007"
PASHR = "PASHR,101530.200,359.80,T,1.25,-0.40,0.32,0.020,0.030,0.050,2,{}"
PSXRAD = "PSXRAD,1,101530.20,2,0,{},48.37,0.1,271.45,0.5,-3.20,0.5,0.02,{},{}"
TARGET = {"target_m": [0.0, 0.0, 0.0]}


def utc(text):
    return datetime.fromisoformat(text + "Z").timestamp()


def invalid(telegram):
    return {reading.quantity.value for reading in telegram.readings if all(map(isnan, reading.values))}


def test_gga_gives_position_height_above_the_ellipsoid_and_time(wire, values):
    telegram = wire().say(GGA.format(4, 0.7))
    assert values(telegram) == {"position": approx((-13.7853909, 123.3275720), abs=1e-7), "height": approx((59.61,))}
    assert telegram.utc_s == approx(utc("2026-03-14T10:15:30.2"), abs=1e-6)
    assert all(isnan(reading.accuracy) for reading in telegram.readings) and not telegram.simulated


def test_only_a_fixed_solution_is_fine_enough_for_the_gap(wire, site):
    def accuracies(fix, hdop):
        return [reading.accuracy for reading in wire().say(GGA.format(fix, hdop)).readings]

    floating, differential, alone = (accuracies(fix, 0.5) for fix in (5, 2, 1))
    assert site.live.coarsest_gap_m < floating[0] < differential[0] < alone[0] < alone[1]
    assert accuracies(1, 3)[0] == 3 * alone[0] and accuracies(1, "")[0] > alone[0]


@pytest.mark.parametrize("fix", ["0", "6", "7", "", "12"])
def test_no_fix_is_invalid(wire, fix):
    assert invalid(wire().say(GGA.format(fix, 1))) == {"position", "height"}


def test_empty_fields_are_unknown_and_never_zero(wire):
    assert invalid(wire().say("GPGGA,,,,,,0,00,,,M,,M,,")) == {"position", "height"}
    assert invalid(wire().say("PSXN,23,1.0,2.0,,")) == {"heading", "heave"}
    assert invalid(wire().say("HEHDT,,T")) == {"heading"}


def test_a_sensor_s_own_simulation_is_flagged(wire):
    assert wire().say(GGA.format(8, 1)).simulated and wire().say("HETHS,10.0,S").simulated
    assert not wire().say("HETHS,10.0,A").simulated


def test_gll_is_a_coarse_position_at_best(wire):
    feed = wire()
    feed.decoder = Decoder(Feed.model_construct(transport="udp", sentences=["GLL"]))
    endings = ["", ",101530.20,A", ",101530.20,A,R", ",101530.20,A,S", ",,V", ",,A,E", ",,A,M", ",,A,N"]
    telegrams = [feed.say(f"GPGLL,2200.1091,S,01756.3580,W{ending}") for ending in endings]
    theirs, alone = pynmea2.parse(telegrams[1].raw), wire().say(GGA.format(1, "")).readings[0]
    for telegram in telegrams[:4]:
        assert telegram.readings == [alone._replace(values=approx((theirs.latitude, theirs.longitude)))]
    assert [invalid(telegram) for telegram in telegrams[4:]] == [{"position"}] * 4
    assert [telegram.simulated for telegram in telegrams[:4]] == [False, False, False, True]
    assert isnan(telegrams[0].utc_s) and telegrams[1].utc_s == approx(utc("2026-03-14T10:15:30.2"), abs=1e-6)


def test_in_one_ship_s_log_gll_does_not_fill_the_holes_of_gga(tmp_path):
    lines = []
    for second in range(10, 20):
        lines.append(f"2026-03-14T10:15:{second}.1Z $GPGLL,1347.123,S,12319.654,E,1015{second}.00,A")
        if not 13 < second < 17:
            lines.append(f"2026-03-14T10:15:{second}.2Z ${GGA.format(4, 1).replace('30.20', f'{second}.00')}")
    (tmp_path / "ship.log").write_text("\n".join(lines) + "\n")
    samples = read_log(tmp_path / "ship.log").samples
    assert len(samples) == 7 and (samples.values[1:] == samples.values[1]).all()


def test_ths_modes(wire):
    readings = {mode: wire().say(f"HETHS,359.80,{mode}").readings[0] for mode in "AEMV"}
    assert [(readings[mode].values, readings[mode].reduced) for mode in "AE"] == [((359.8,), False), ((359.8,), True)]
    assert isnan(readings["M"].values[0]) and isnan(readings["V"].values[0])


@pytest.mark.parametrize(("speed", "unit"), [(10, "M"), (36, "K"), (19.4384, "N"), (22.3694, "S")])
def test_wind_is_in_metres_a_second(wire, values, speed, unit):
    assert values(wire().say(f"WIMWV,042.0,R,{speed},{unit},A")) == {"wind": approx((10, 42), abs=1e-3)}
    assert invalid(wire().say(f"WIMWV,042.0,R,{speed},{unit},V")) == {"wind"}


def test_a_fix_from_before_midnight_keeps_its_day(wire):
    feed = wire()
    feed.say("GPZDA,000000.00,15,03,2026,,", at=utc("2026-03-15T00:00:00.1"))
    late = feed.say(GGA.format(2, 1).replace("101530.20", "235959.80"), at=utc("2026-03-15T00:00:00.24"))
    early = feed.say(GGA.format(2, 1).replace("101530.20", "000000.10"), at=utc("2026-03-14T23:59:59.9"))
    assert (late.utc_s, early.utc_s) == approx((utc("2026-03-14T23:59:59.8"), utc("2026-03-15T00:00:00.1")), abs=1e-6)


def test_a_date_from_before_a_week_rollover_is_flagged_and_not_used(wire):
    old, right = (wire().say(f"GPZDA,101530.20,{date},,") for date in ("29,07,2006", "14,03,2026"))
    assert old.utc_s == right.utc_s == approx(utc("2026-03-14T10:15:30.2"), abs=1e-6)
    assert old.wrong_date and not right.wrong_date


def test_one_state_reads_alike_in_every_format(wire, values):
    """Port side up 1.25°, bow down 0.40°, 0.32 m below the mean level."""
    telegrams = [
        *wire().send("$PSXN,23,1.25,-0.40,359.80,0.32*11\r\n"),
        *wire(format="tss1").send(":0A0040 -0032F 0125 -0040\r\n"),
        *wire(format="em3000").send(bytes.fromhex("90 90 7D 00 D8 FF E0 FF 8C 8C")),
        wire(pashr_maker="applanix", pashr_heave="down").say(PASHR.format(1)),
        wire(pashr_maker="sbg", pashr_heave="up").say(PASHR.format(0).replace("0.32", "-0.32")),
        *wire().send("$PRDID,-0.40,1.25,359.80*51\r\n"),
    ]
    assert [values(telegram)["attitude"] for telegram in telegrams] == [approx((1.25, 0.4), abs=1e-4)] * 6
    assert [values(telegram)["heave"] for telegram in telegrams[:5]] == [(-0.32,)] * 5
    assert {values(telegram)["heading"] for telegram in telegrams if telegram.kind != "TSS1"} == {(359.8,)}


def test_prdid_and_pashr_fields_are_where_pynmea2_finds_them(wire, values):
    for telegram in (
        wire().say("PRDID,-0.40,+01.25,359.80"),
        wire(pashr_maker="applanix", pashr_heave="up").say(PASHR.format(1)),
    ):
        theirs = pynmea2.parse(telegram.raw, check=True)
        assert values(telegram)["attitude"] == (theirs.roll, -theirs.pitch)


def test_psxn_quality_applies_to_what_follows(wire):
    feed, motion = wire(), "PSXN,23,1.25,-0.40,359.80,0.32"
    feed.say("PSXN,20,1,2,0,1")
    telegram, fix = feed.say(motion), feed.say(GGA.format(4, 1))
    assert invalid(telegram) == {"heave"} and [reading.reduced for reading in telegram.readings[:2]] == [True, False]
    assert invalid(fix) == {"height"} and fix.readings[0].reduced
    feed.say("PSXN,20,2,0,2,")
    assert invalid(feed.say(motion)) == {"heading", "attitude"} and invalid(feed.say("INHDT,1.0,T")) == {"heading"}
    feed.say("PSXN,20,0,0,0,0")
    assert not invalid(feed.say(motion))


def test_pashr_needs_its_maker_whose_flags_differ(wire, values):
    assert "pashr_maker" in wire().say(PASHR.format(1)).fault
    for maker, good, bad in ("sbg", 0, 1), ("applanix", 1, 0), ("novatel", 1, 0), ("trimble", 4, 1):
        feed = wire(pashr_maker=maker, pashr_heave="up")
        telegram = feed.say(PASHR.format(good))
        assert not invalid(telegram) and invalid(feed.say(PASHR.format(bad))) >= {"attitude", "heading"}
        assert ("heave" in values(telegram)) == (maker != "trimble")
        assert [reading.accuracy for reading in telegram.readings[:2]] == [0.03, 0.05]


def test_psxrad_follows_one_target(wire, values):
    feed = wire(target_id=150, **TARGET)
    assert values(feed.say(PSXRAD.format(150, 32, 9))) == {"range": (48.37, 271.45)}
    assert feed.say(PSXRAD.format(150, 8, 9)).readings[0].reduced
    distance, bearing = values(feed.say(PSXRAD.format(150, 32, 2)))["range"]
    assert distance == 48.37 and isnan(bearing)
    assert invalid(feed.say(PSXRAD.format(150, 32, 1))) == {"range"}
    assert not feed.say(PSXRAD.format(160, 32, 9)).readings
    unsure = wire(**TARGET)
    assert [bool(unsure.say(PSXRAD.format(target, 32, 9)).fault) for target in (150, 160, 150)] == [False, True, True]


@pytest.mark.parametrize(
    "body", ["INVTG,215.11,T", "PSXN,22,0.03,-0.80", "PASHR,HPR,1,2", "PXYZA,1", "GPGLL,2200.1,S,01756.3,W"]
)
def test_other_sentences_are_neither_readings_nor_faults(wire, body):
    telegram = wire().say(body)
    assert telegram.kind and not telegram.readings and not telegram.fault


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("HEHDT,361.0,T", "out of range"),
        ("HEHDT,inf,T", "out of range"),
        ("HEHDT,10.0,M", "malformed"),
        ("GPGGA,101530,1347.1,S,12319.6,E,4,14,0.7,28.41", "malformed"),
        ("PSXN,23,1.0,2.0", "malformed"),
        ("PSXN,23,1.0,2.0,3.0,x", "malformed"),
        ("GPZDA,101530,31,02,2026", "malformed"),
        (GGA.format(4, 1).replace(",S,", ",,"), "malformed"),
        (GGA.format(4, 1).replace("1347", "1367"), "out of range"),
        (GGA.format(4, 1).replace("101530", "251530"), "out of range"),
    ],
)
def test_nonsense_is_rejected_whole(wire, body, fault):
    telegram = wire().say(body)
    assert telegram.fault == fault and not telegram.readings and isnan(telegram.utc_s)


def test_checksums(wire):
    faults = [wire().send(f"$HEHDT,218.19,T{end}\r\n")[0].fault for end in ("*1C", "*1c", "*00", "*1", "")]
    assert faults[:4] == ["", "", "checksum", "checksum"] and "require_checksum" in faults[4]
    lenient = wire(require_checksum=False)
    assert [telegram.fault for telegram in lenient.send("$HEHDT,1.0,T\r\n$HEHDT,1.0,T*00\r\n")] == ["", "checksum"]


def test_the_site_can_leave_out_sentences_and_quantities(wire, values):
    assert not wire(sentences=["GGA"]).say("HEHDT,1.0,T").readings
    assert set(values(wire(ignore=["heading"]).say("PSXN,23,1,2,0,4"))) == {"attitude", "heave"}


def test_one_known_error_is_the_attitudes_accuracy(wire):
    telegram = wire(pashr_maker="sbg", pashr_heave="up").say(PASHR.format(0).replace("0.020", ""))
    assert telegram.readings[0].accuracy == 0.03
