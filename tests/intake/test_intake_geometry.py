import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from engine.clearance.gap import corner_gaps
from engine.clearance.relative import relative_pose
from engine.feeds.traffic import traffic
from engine.intake.geometry import Stance, hull_tilt, sensor_yaw
from engine.intake.intake import Intake
from engine.intake.report import SensorReport
from engine.readings import Packet
from engine.samples import ACCURACIES, GAP_ACCURACY, HEIGHT_ACCURACY, PAIR, WAVE
from engine.sources import open_record

small, any_way = st.floats(-25, 25), st.floats(-179, 179)


def relative_error(rig, outcome):
    measured, true = outcome.samples.values, rig.motion(outcome.time)
    return relative_pose(rig.site, measured[:, :6], measured[:, 6:12]) - relative_pose(rig.site, *np.hsplit(true, 2))


@given(st.tuples(small, small, any_way), st.tuples(small, small, any_way))
def test_rotations_agree_with_scipy(hull, mounting):
    turn, mount = (Rotation.from_euler("xyz", angles, degrees=True) for angles in (hull, mounting))
    point, stance = [3.0, -5.0, 7.0], Stance.of(*hull)
    assert [stance.level(point).real, stance.level(point).imag, stance.up(point)] == pytest.approx(turn.apply(point))
    roll, pitch, yaw = (turn * mount).as_euler("xyz", degrees=True)
    assert hull_tilt(roll, pitch, mounting) == pytest.approx(hull[:2], abs=1e-8)
    assert (yaw - sensor_yaw(Stance.of(*hull[:2]), mounting) - hull[2] + 1) % 360 == pytest.approx(1)


@pytest.mark.parametrize("spot", [(-13.8, 123.3, 359.95), (71.0, 179.9999, 100.0), (0.0002, -0.0003, 180.0)])
def test_poses_come_back_through_lever_arms_and_mountings(rig, spot):
    rig.spot = spot
    rig.edit(lambda site: site["flng"]["sensors"][0].update(mounting_deg=[1.0, -2.0, 90.0]))
    rig.edit(lambda site: site["carriers"][0]["sensors"][0].update(mounting_deg=[-0.5, 0.3, -1.2]))
    outcome = rig.run(rig.both(10))
    assert outcome.samples.channels == PAIR + ACCURACIES
    assert np.abs(relative_error(rig, outcome)).max() < 0.012
    assert outcome.error().max() < 0.012
    assert np.abs(outcome.samples.values[0, [0, 1, 5]]).max() < 0.002
    assert not outcome.faults()


def test_a_swing_about_the_turret_far_north_is_no_relative_motion(rig):
    def swing(time):
        poses, turn = np.zeros((len(time), 12)), np.exp(1j * np.radians(0.5 * time))
        for first, rest in ((0, 0j), (6, 65.5j)):
            moved = 170 + (rest - 170) * turn - rest - 8 * time
            poses[:, first], poses[:, first + 1], poses[:, first + 5] = moved.real, moved.imag, 0.5 * time
        return poses

    rig.motion, rig.spot = swing, (71.0, 20.0, 80.0)
    outcome = rig.run(rig.both(60, rate_hz=5))
    assert outcome.error().max() < 0.01
    assert np.abs(outcome.samples.values[:, :12] - swing(outcome.time)).max() < 0.02


def test_a_restart_with_the_datum_makes_no_step(rig):
    packets = rig.both(12)
    whole = rig.run(packets)
    datum = json.loads(json.dumps(whole.intake.datum))
    later = [packet for packet in packets if packet.received_s > rig.start_s + 6]
    resumed, afresh = rig.run(later, Intake(rig.site, rig.start_s, datum)), rig.run(later)
    assert resumed.samples.values[-1, :12] == pytest.approx(whole.samples.values[-1, :12], abs=0.002)
    assert afresh.samples.values[-1, :12] != pytest.approx(whole.samples.values[-1, :12], abs=0.05)


def test_a_datum_from_another_sea_gives_no_gap_and_says_so(rig):
    outcome = rig.run(rig.both(5), Intake(rig.site, rig.start_s, (50.0, 3.0, 0.0, 0.0, 1.0)))
    assert np.isnan(outcome.gap).all()
    assert "FLNG position is far from where the operation began" in outcome.faults()


def test_alignment_adds_to_the_relative_sway_and_yaw(rig):
    rig.motion = lambda time: rig.waves(time) + np.outer(0.4 * time, [0, 0, 0, 0, 0, 1] * 2)
    intake = Intake(rig.site, rig.start_s)
    intake.set_alignment(0.7, -0.3)
    error = relative_error(rig, rig.run(rig.both(15), intake))
    assert np.abs(error - [0, 0.7, 0, 0, 0, -0.3]).max() < 0.005


def test_the_stated_accuracy_is_that_of_simulated_errors(rig):
    random = np.random.default_rng(0)

    def noisy(seen):
        seen.heading += random.normal(0, 0.02)
        seen.roll += random.normal(0, 0.02)
        seen.longitude += random.normal(0, 0.02) / 108_000

    rig.motion = lambda time: np.tile([0.0] * 11 + [-0.5], (len(time), 1))  # the corner furthest from the antennas
    outcome = rig.run(rig.both(60, noisy, noisy))
    stated = outcome.samples.column(GAP_ACCURACY)
    assert np.std(outcome.gap) == pytest.approx(stated[0], rel=0.12)
    assert stated.max() < rig.site.live.coarsest_gap_m / 2.5
    assert not outcome.faults()


@pytest.mark.parametrize(("off_m", "has_gap"), [(0.0, False), (15.0, False), (40.0, True)])
def test_a_coarse_position_passes_only_at_a_distance(rig, off_m, has_gap):
    rig.motion = lambda time: rig.waves(time) + off_m * np.eye(12)[7]
    outcome = rig.run(rig.both(9, carrier=lambda seen: setattr(seen, "fix", 1 if 3 < seen.time < 6 else 4)))
    coarse = (outcome.time > 3.05) & (outcome.time < 5.95)
    assert (np.isfinite(outcome.gap) == (has_gap | ~coarse)).all()
    assert np.isfinite(outcome.samples.values[:, :6]).all()
    assert outcome.faults() == (set() if has_gap else {"Carrier position too coarse (±2.5 m)"})


def sunk(rig, metres, tide=0.0):
    """The carrier lies deeper than the site says, which its motion sensor cannot tell."""

    def spoil(seen, down):
        seen.height += tide * seen.time - down

    return rig.both(12, lambda seen: spoil(seen, 0), lambda seen: spoil(seen, metres))


def test_slow_height_comes_from_gnss_without_the_tide(rig):
    outcome = rig.run(sunk(rig, 1.75, tide=0.05))
    assert relative_error(rig, outcome)[:, 2] == pytest.approx(-1.75, abs=0.01)
    assert outcome.samples.values[:, 2] == pytest.approx(rig.waves(outcome.time)[:, 2], abs=0.005)
    assert outcome.report.height_source == "GNSS"
    assert outcome.samples.column(HEIGHT_ACCURACY).max() < 0.1


def test_gnss_heights_on_different_datums_are_not_used(rig):
    outcome = rig.run(sunk(rig, 31.2))
    assert np.abs(relative_error(rig, outcome)[:, 2]).max() < 0.01 and outcome.report.height_source == ""
    assert outcome.faults() == {"The vessels' GNSS heights differ impossibly, and are not used"}


def test_without_gnss_heights_it_is_unknown_until_drafts_are_eased_in(rig):
    rig.edit(lambda site: [feed.update(ignore=["height"]) for feed in site["feeds"]])
    packets = rig.both(30, rate_hz=5)
    before = rig.run([packet for packet in packets if packet.received_s < rig.start_s + 5])
    assert np.isnan(before.samples.column(HEIGHT_ACCURACY)).all() and before.report.height_source == ""
    assert np.abs(relative_error(rig, before)[:, 2]).max() < 0.01

    before.intake.set_drafts(16.9, 8.05)
    after = rig.run([packet for packet in packets if packet.received_s >= rig.start_s + 5], before.intake)
    slow = after.samples.values[:, [2, 8]] - rig.waves(after.time)[:, [2, 8]]
    assert slow[-1] == pytest.approx([0.1, -0.3], abs=0.005) and np.abs(slow[0]).max() < 0.02
    assert np.abs(np.diff(slow, axis=0)).max() < 0.01
    assert after.report.height_source == "drafts"

    restarted = Intake(rig.site, rig.start_s)
    restarted.set_drafts(16.9, 8.05)
    assert relative_error(rig, rig.run(packets[:10] + packets[150:160], restarted))[0, 2] == pytest.approx(
        -0.4, abs=0.01
    )


def test_with_no_motion_sensor_heave_comes_from_gnss(rig):
    outcome = rig.run(rig.both(60, kinds=("GGA", "PRDID"), rate_hz=2))
    assert np.abs(relative_error(rig, outcome)[outcome.time > 45, 2]).max() < 0.15
    assert not outcome.faults()


def test_a_basin_is_scaled_and_its_wave_comes_along(rig):
    names = [f"{vessel}_{name}" for vessel in ("flng", "carrier") for name in ("x_mm", "y_mm", "z_mm")]
    names += [f"{vessel}_{name}_deg" for vessel in ("flng", "carrier") for name in ("roll", "pitch", "yaw")]
    rig.edit(lambda site: site.update(scale=64.0, feeds=[]))
    rig.add_feed("Cameras", format="text", columns=["time_s", *names])
    rig.add_feed("Probe", format="text", columns=["wave_mm"])
    time, packets, turn = np.arange(300) / 100, [], Rotation.from_euler("z", 130, degrees=True)
    places = [turn.apply(rig.body(vessel, 8 * time)[0]) / 0.064 + [900, -400, 70] for vessel in ("flng", "carrier")]
    angles = rig.waves(8 * time)[:, [3, 4, 5, 9, 10, 11]] + [0, 0, 130] * 2
    for row in np.column_stack([time + 77, *places, angles]):
        arrival_s = rig.start_s + row[0] - 77
        packets.append(Packet("Cameras", "", arrival_s, ",".join(map(str, row)).encode() + b"\n"))
        packets.append(Packet("Probe", "", arrival_s, b"%f\n" % (np.sin(4 * (row[0] - 77)) / 0.064)))
    outcome = rig.run(packets)
    assert outcome.samples.channels == (*PAIR, WAVE, *ACCURACIES)
    assert outcome.time[-1] == pytest.approx(23.9, abs=0.1) and 200 < len(outcome.time) < 320
    assert np.abs(relative_error(rig, outcome)).max() < 0.002
    assert outcome.samples.column(WAVE) == pytest.approx(np.sin(outcome.time / 2), abs=0.005)


@pytest.mark.parametrize("bias_m", [0.0, 0.8])
def test_a_range_sensor_checks_the_poses(rig, bias_m):
    rig.add_feed("Laser", vessel="flng", sensor="main", format="mdl", target_m=[40.0, -25.0, 18.0])
    time = np.arange(0.33, 12, 1.0)
    (flng, flng_turn, _), (carrier, carrier_turn, _) = rig.body("flng", time), rig.body("carrier", time)
    sight = carrier + carrier_turn.apply([40, -25, 18]) - flng - flng_turn.apply(rig.site.flng.sensors[0].at_m)
    ranges = np.linalg.norm(sight, axis=1) + bias_m + 30 * (np.arange(12) == 10)
    lines = [b"01 %07.2f 270.00\r\n" % metres for metres in ranges]
    packets = [Packet("Laser", "", rig.start_s + at, line) for at, line in zip(time, lines, strict=True)]
    outcome = rig.run(rig.both(12) + packets)
    assert outcome.report.range_error_m == pytest.approx(bias_m, abs=0.01)
    assert outcome.intake.report(rig.start_s + 20).range_error_m is None


def test_the_report_tells_wind_and_heading_and_survives_json(rig):
    rig.spot = (10.0, 10.0, 350.0)
    rig.add_feed("Wind")
    wind = [Packet("Wind", "", rig.start_s + at, rig.sentence("WIMWV,042.0,R,20.0,N,A")) for at in range(4)]
    outcome = rig.run([*rig.both(4), *wind, Packet("Wind", "", rig.start_s + 1, b"$HEHDT,359.80,T*00\r\n")])
    report = outcome.report
    assert (report.wind_mps, report.wind_from_deg, report.heading_deg) == pytest.approx((10.3, 32, 350), abs=0.2)
    assert report.feeds[0].rate_hz == pytest.approx(10) and report.feeds[2].rejected == {"checksum": 1}
    assert dict(report.feeds[2].values) == {"Wind": "10.3 m/s from 42° to starboard of the bow"}
    assert SensorReport.model_validate_json(report.model_dump_json()) == report
    assert not outcome.intake.simulated
    stale = outcome.intake.report(rig.start_s + 60)
    assert stale.wind_mps is stale.heading_deg is stale.gap_accuracy_m is stale.feeds[0].rate_hz is None
    assert not stale.feeds[0].values and not any(used.sensor for used in stale.in_use)


def test_values_are_told_in_words(rig):
    intake = Intake(rig.site, rig.start_s)
    intake.take(Packet("FLNG motion", "", rig.start_s, b"$PSXN,23,1.25,-0.40,359.80,0.32*11\r\n"))
    assert dict(intake.report(rig.start_s).feeds[0].values) == {
        "Attitude": "port side up 1.25°, bow down 0.40°",
        "Heading": "359.80°",
        "Heave": "0.32 m below mean level",
    }


def test_the_report_is_light_to_import():
    code = "import sys, engine.intake.report; sys.exit('numpy' in sys.modules or 'engine.site' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0


def test_an_outside_record_keeps_its_gap_as_traffic_with_jitter(rig, shared):
    record = open_record(shared / "records" / "simulated" / "quartering.csv.gz")
    stretch = record.samples[20_000:20_750]
    stretch = replace(stretch, time=stretch.time - stretch.time[0])
    outcome = rig.run(list(traffic(replace(record, samples=stretch), rig.site, rig.start_s, 10, 0.05, 1)))
    direct = np.interp(outcome.time, stretch.time, corner_gaps(rig.site, stretch.values[:, :12]).min(axis=1))
    assert np.sqrt(np.mean((outcome.gap - direct) ** 2)) < 0.03
    assert outcome.intake.simulated and not outcome.faults()
