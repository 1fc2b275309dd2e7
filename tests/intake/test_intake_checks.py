import numpy as np
import pytest

from engine.intake import track
from engine.readings import Packet
from engine.samples import GAP_ACCURACY

METRE_EAST = 1 / 108_000  # of longitude, where the rig lies


def between(start_s, end_s, **changes):
    """Numbers are added, and anything in a list replaces."""

    def spoil(seen):
        for name, change in changes.items() if start_s <= seen.time < end_s else ():
            setattr(seen, name, change[0] if isinstance(change, list) else getattr(seen, name) + change)

    return spoil


def stuck(start_s, end_s, *names):
    held = {}

    def spoil(seen):
        for name in names if start_s <= seen.time < end_s else ():
            setattr(seen, name, held.setdefault(name, getattr(seen, name)))

    return spoil


def closing(rig, column, start_s, rate, most):
    rig.motion = lambda time: (
        0.1 * rig.waves(time) - np.outer(np.clip(rate * (time - start_s), 0, most), np.eye(12)[column])
    )


@pytest.mark.parametrize("rate_hz", [1, 10, 50])
@pytest.mark.parametrize("vessel", ["flng", "carrier"])
@pytest.mark.parametrize(
    "wild", [{"heading": 1.0}, {"heading": -2.0}, {"longitude": 6 * METRE_EAST}, {"roll": 8.0}, {"heave": 9.0}], ids=str
)
def test_one_wild_reading_leaves_no_trace(rig, wild, vessel, rate_hz):
    closing(rig, 7, -9, 1.0, 1.2)
    seconds = 2 + 6 / rate_hz
    outcome = rig.run(
        rig.both(seconds, rate_hz=rate_hz, **{vessel: between(seconds // 2, seconds // 2 + 0.001, **wild)})
    )
    assert outcome.error().max() < 0.03
    assert np.abs(outcome.samples.values[:, [2, 8]]).max() < 0.2


def test_a_wild_first_reading_does_not_become_the_datum(rig):
    outcome = rig.run(rig.both(3, between(0, 0.01, latitude=20.0), between(0, 0.01, heading=2.0)))
    assert outcome.error().max() < 0.005
    assert outcome.intake.datum[0] == pytest.approx(-13.8, abs=1e-4)


@pytest.mark.parametrize("rate_hz", [1, 10, 100])
@pytest.mark.parametrize(("column", "rate", "most"), [(7, 2.5, 4.0), (11, 0.6, 2.0)], ids=["sway", "yaw"])
def test_a_fast_approach_is_shown_by_the_telegram_that_brings_it(rig, column, rate, most, rate_hz):
    closing(rig, column, 3.034, rate, most)
    outcome = rig.run(rig.both(6.5, rate_hz=rate_hz))
    sent = np.arange(0, 6.5, 1 / rate_hz)
    first_s = sent[np.argmax(rig.gap(sent) < rig.site.gap.limit_m)]
    assert outcome.alarms() == {"gap_breach": pytest.approx(first_s, abs=1e-3)}
    assert np.isfinite(outcome.gap).all()


def test_a_step_that_lasts_is_believed_and_nothing_of_it_is_lost(rig):
    rig.motion = lambda time: 0.1 * rig.waves(time) - 2.5 * np.outer(time > 2.95, np.eye(12)[7])
    outcome = rig.run(rig.both(5))
    assert outcome.error().max() < 0.005
    assert 3.0 < outcome.alarms()["gap_breach"] < 3.45


@pytest.mark.parametrize(
    ("spoil", "fault", "found_s"),
    [
        (between(5, 99, heading_flag=[2]), "Carrier heading invalid", 0.1),
        (between(5, 99, fix=[0]), "Carrier position invalid", 0.1),
        (between(5, 99, roll=[120.0]), "Carrier attitude out of range", 0.1),
        (between(5, 99, latitude=[0.0], longitude=[0.0]), "Carrier position out of range", 0.1),
        (stuck(5, 99, "heading"), "Carrier heading frozen", 2.5),
        (stuck(5, 99, "latitude", "longitude"), "Carrier position frozen", 1.7),
        (stuck(5, 99, "heave"), "Carrier heave frozen", 1.7),
        (stuck(5, 99, "utc"), "Carrier position missing", 0.1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_quantity_blanks_the_gap_and_is_named(rig, spoil, fault, found_s):
    outcome = rig.run(rig.both(12, carrier=spoil))
    assert np.isnan(outcome.gap[outcome.time > 5 + found_s]).all()
    assert np.isfinite(outcome.samples.values[:, :6]).all()
    assert [(each.vessel, each.text) for each in outcome.report.faults] == [("carrier", fault)]


def test_a_frozen_sensor_comes_back_and_may_freeze_again(rig):
    once, twice = stuck(5, 12, "heave"), stuck(15, 22, "heave")
    outcome = rig.run(rig.both(22, carrier=lambda seen: (once(seen), twice(seen))))
    assert np.isfinite(np.interp([4, 8, 14, 18], outcome.time, outcome.gap)).tolist() == [True, False, True, False]


@pytest.mark.parametrize(("digits", "size"), [(1, 0.1), (1, 1.0), (2, 0.02), (2, 0.2)])
def test_a_calm_with_coarse_digits_is_not_frozen(rig, digits, size):
    rig.motion = lambda time: (
        size * rig.waves(time * 0.3) * np.exp(-time / 60)[:, None] + 0.01 * rig.waves(time) * np.eye(12)[0]
    )
    coarse = between(0, 999, digits=[digits])
    outcome = rig.run(rig.both(140, coarse, coarse, rate_hz=2))
    assert not outcome.faults() and np.isfinite(outcome.gap).all()


def spare_off(seen):
    seen.heading += 0.1
    seen.longitude += 0.3 * METRE_EAST
    seen.roll -= 0.2
    seen.heave += 0.1


def with_spare(rig, seconds, main, spare=spare_off, rate_hz=10):
    rig.add_spare()
    return rig.run(rig.both(seconds, main) + rig.send("FLNG spare", seconds, rate_hz, spoil=spare, phase_s=0.02))


def sensors_used(outcome, quantity):
    names = [
        next(used.sensor for used in report.in_use if (used.vessel, used.quantity) == ("flng", quantity))
        for time, report in outcome.reports
        if time > 1.5
    ]
    return [name for name, before in zip(names, ["", *names], strict=False) if name != before]


@pytest.mark.parametrize(
    ("spoil", "quantity", "fault", "worst_m"),
    [
        (between(10, 16, late=[None]), "position", "FLNG motion is silent", 0.02),
        (between(10, 16, heading_flag=[2]), "heading", "FLNG main heading invalid; spare in use", 0.02),
        (
            between(10, 16, fix=[1], longitude=2 * METRE_EAST),
            "position",
            "FLNG main position too coarse; spare in use",
            0.02,
        ),
        (stuck(10, 16, "heading"), "heading", "FLNG main heading frozen; spare in use", 0.3),
        (between(10, 16, heading=3.0), "heading", "FLNG main heading differs by 3.0°; spare in use", 0.02),
    ],
    ids=["silent", "invalid", "coarse", "frozen", "stepped"],
)
def test_a_spare_takes_over_without_a_step_and_hands_back(rig, spoil, quantity, fault, worst_m):
    outcome = with_spare(rig, 34, spoil)
    assert outcome.error()[outcome.time > 0.5].max() < worst_m
    assert outcome.error()[outcome.time > 14].max() < 0.03
    assert (outcome.given_s - outcome.time)[5:].max() < 0.4
    assert fault in outcome.faults() and not outcome.report.faults
    assert sensors_used(outcome, quantity) == ["main", "spare", "main"]
    assert not outcome.alarms()


def test_a_flickering_sensor_is_not_handed_back_to(rig):
    outcome = with_spare(
        rig, 40, lambda seen: setattr(seen, "late", None if seen.time > 8 and seen.time % 4 < 1 else 0)
    )
    assert sensors_used(outcome, "position") == ["main", "spare"]
    assert outcome.error()[outcome.time > 0.5].max() < 0.02


def test_a_slow_spare_serves_too_and_its_offset_counts_in_the_accuracy(rig):
    outcome = with_spare(rig, 25, between(15, 99, late=[None]), between(0, 99, heading=0.6), rate_hz=1)
    assert outcome.error()[outcome.time > 0.5].max() < 0.06 and not outcome.alarms()
    assert "FLNG spare heading differs by 0.6°" in outcome.faults()
    accuracy = outcome.samples.column(GAP_ACCURACY)
    assert 1.3 * accuracy[20] < accuracy[-1] < rig.site.live.coarsest_gap_m


def test_the_main_sensor_is_used_from_the_start_though_the_spare_is_heard_first(rig):
    outcome = with_spare(rig, 5, between(0, 99, late=0.08))
    assert outcome.error()[outcome.time > 0.2].max() < 0.01


def test_buffers_stay_bounded(rig, monkeypatch):
    monkeypatch.setattr(track, "KEPT", 40)
    outcome = with_spare(rig, 30, None)
    assert max(len(each.samples) for each in outcome.intake._pair.flng.tracks) <= 81
    assert len(outcome.report.feeds[0].lines) == 40
    assert outcome.error()[outcome.time > 0.5].max() < 0.01


def test_a_wholly_hung_sensor_gives_way_to_the_spare(rig):
    outcome = with_spare(
        rig, 16, stuck(10, 99, "latitude", "longitude", "height", "heading", "roll", "bow_up", "heave")
    )
    assert outcome.error()[outcome.time > 13].max() < 0.03 and not outcome.alarms()
    assert [fault.text for fault in outcome.report.faults] == [
        "FLNG main position, heading, attitude and heave frozen; spare in use"
    ]


def test_a_second_link_from_the_same_sensor_takes_over(rig):
    rig.add_feed("FLNG cable", vessel="flng", sensor="main")
    outcome = rig.run(
        rig.both(8, between(4, 99, late=[None])) + rig.send("FLNG cable", 8, spoil=between(0, 99, late=0.01))
    )
    assert outcome.error().max() < 0.01
    assert outcome.faults() == {"FLNG motion is silent"}


def test_a_silent_range_sensor_is_the_carriers_fault_and_hides_no_other(rig):
    rig.add_feed("Laser", vessel="flng", sensor="main", format="mdl", target_m=[0.0, -27.0, 16.0])
    faults = rig.run(rig.both(4, kinds=("GGA", "HDT"))).report.faults
    assert ("carrier", "Laser is silent") in faults and ("flng", "FLNG attitude missing") in faults


@pytest.mark.parametrize(("lost_s", "off_m", "is_fault"), [(99, 0, False), (4, 0, True), (0, 0, True), (0, 80, False)])
def test_a_range_sensor_without_its_target_is_a_fault_alongside(rig, lost_s, off_m, is_fault):
    rig.motion = lambda time: rig.waves(time) + off_m * np.eye(12)[7]
    rig.add_feed("Laser", vessel="flng", sensor="main", format="mdl", target_m=[0.0, -27.0, 16.0])
    ranges = [Packet("Laser", "", rig.start_s + at, b"000484 271450 %d\r\n" % (at < lost_s)) for at in range(14)]
    faults = rig.run(rig.both(14, rate_hz=2) + ranges).report.faults
    assert faults == (("carrier", "Laser gives too few valid ranges"),) * is_fault


def test_a_failed_wind_sensor_does_not_hide_a_good_one(rig):
    packets = rig.both(3)
    for name, status, late_s in ("Port wind", "A", 0.0), ("Starboard wind", "V", 0.1):
        rig.add_feed(name)
        sentence = rig.sentence(f"WIMWV,042.0,R,9.0,M,{status}")
        packets += [Packet(name, "", rig.start_s + at + late_s, sentence) for at in range(3)]
    assert {report.wind_mps for time, report in rig.run(packets).reports if time > 0.2} == {9.0}


@pytest.mark.parametrize(("rate_mps", "alarms"), [(3.0, {"gap_breach"}), (1.0, set())])
def test_the_sites_rate_decides_whether_a_wild_position_passes_at_1_hz(rig, rate_mps, alarms):
    rig.edit(lambda site: site["plausible"].update(gap_rate_mps=rate_mps))
    rig.motion = lambda time: 0.1 * rig.waves(time)
    outcome = rig.run(rig.both(8, carrier=between(4, 4.5, longitude=2 * METRE_EAST), rate_hz=1))
    assert set(outcome.alarms()) == alarms
