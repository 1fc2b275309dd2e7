import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.intake.intake import Intake
from engine.readings import Packet


def delayed(least_s, jitter_s=0.0, loss=0.0, seed=0):
    random = np.random.default_rng(seed)

    def spoil(seen):
        seen.late = None if seen.time > 1 and random.random() < loss else least_s + random.uniform(0, jitter_s)

    return spoil


def stepping(by_s, at_s=8.0, late_s=0.0):
    def spoil(seen):
        seen.utc += by_s * (seen.time >= at_s)
        seen.late = late_s

    return spoil


@pytest.mark.parametrize("off_s", [0, 3 * 3600 + 7, -12 * 3600, 14 * 3600 - 10])
def test_a_slow_link_with_jitter_misaligns_nothing_whatever_our_clock_says(rig, off_s):
    rig.utc_s += off_s  # the last passes midnight; with 12 hours, jitter changes the date that a time is given
    outcome = rig.run(rig.both(20, delayed(-0.01, 0.04), delayed(0.6, 0.08)))
    settled = outcome.time > 3
    assert outcome.error(-0.01)[settled].max() < 0.01
    assert np.diff(outcome.time[settled]) == pytest.approx(0.1, abs=0.005)
    assert not outcome.faults() and not outcome.alarms()


def test_the_slow_link_may_be_heard_first(rig):
    def absent(seen):
        seen.late = None if seen.time < 3 else 0.0

    outcome = rig.run(rig.both(20, delayed(0.7), absent))
    assert outcome.error()[outcome.time > 12].max() < 0.005


def test_a_wrong_date_and_a_fix_from_before_midnight_keep_the_ships_aligned(rig):
    rig.utc_s += 14 * 3600 - 5
    packets = [packet._replace(received_s=packet.received_s + 14 * 3600 - 5) for packet in rig.both(10, delayed(0.3))]
    for second in range(10):
        clock = f"2359{55 + second}" if second < 5 else f"00000{second - 5}"
        packets.append(Packet("FLNG motion", "", rig.utc_s + second, rig.sentence(f"GPZDA,{clock}.00,29,07,2006,,")))
    intake, rows = Intake(rig.site, rig.utc_s), []
    for packet in sorted(packets, key=lambda packet: packet.received_s):
        intake.take(packet)
        samples = intake.samples(packet.received_s)
        rows += np.column_stack([samples.time, samples.values]).tolist()
    time, *columns = np.array(rows)[10:].T
    assert np.diff(time) == pytest.approx(0.1, abs=1e-3) and time[-1] > 9.8
    assert np.abs(np.array(columns)[[3, 9]].T - rig.waves(time)[:, [3, 9]]).max() < 0.003
    notes = [feed.notes for feed in intake.report(rig.utc_s + 10).feeds]
    assert notes == [("Its date is wrong; only its time of day is used",), ()]


def test_a_heading_passes_through_north_not_south(rig):
    rig.spot = (10.0, 10.0, 359.8)
    rig.motion = lambda time: np.outer(-0.4 * time, [0, 0, 0, 0, 0, 1] + [0] * 6)
    outcome = rig.run(rig.both(2, rate_hz=1), until_s=1.2)
    assert outcome.time == pytest.approx(np.arange(11) / 10)
    assert outcome.samples.column("flng_yaw_deg") == pytest.approx(-0.4 * outcome.time, abs=0.002)
    assert outcome.samples.column("lngc_yaw_deg") == pytest.approx(0, abs=0.002)
    assert not outcome.alarms()


@pytest.mark.parametrize("rate_hz", [1, 10])
@pytest.mark.parametrize("by_s", [-3600, -18, -1, 1, 18, 4000.3])
def test_one_clock_may_step(rig, by_s, rate_hz):
    outcome = rig.run(rig.both(20, delayed(0), stepping(by_s, late_s=0.2), rate_hz=rate_hz))
    assert outcome.error()[outcome.time > 1].max() < (0.02 if rate_hz == 10 else 0.25)
    assert outcome.error()[-1] < 0.005 and outcome.time[-1] > 18.9
    assert outcome.report.feeds[1].notes[0] == "Its clock has stepped once"


@pytest.mark.parametrize("by_s", [-1, 18])
def test_both_clocks_may_step_and_share_their_offset_again(rig, by_s):
    outcome = rig.run(rig.both(20, stepping(by_s), stepping(by_s, late_s=0.3)))
    assert outcome.error()[outcome.time > 1].max() < 0.02
    assert [feed.notes for feed in outcome.report.feeds] == [("Its clock has stepped once",)] * 2


def test_a_clock_that_is_far_from_the_others_goes_by_its_arrivals(rig):
    outcome = rig.run(rig.both(8, carrier=stepping(18, at_s=0)))
    assert outcome.error().max() < 0.005
    assert outcome.report.feeds[1].notes == ("Its clock is 18.0 s ahead of other sensors'",)


def test_one_wild_time_changes_nothing(rig):
    outcome = rig.run(rig.both(8, carrier=lambda seen: setattr(seen, "utc", seen.utc + 500 * (seen.time == 4))))
    assert outcome.error().max() < 0.005 and not outcome.report.feeds[1].notes


def test_a_link_that_falls_far_behind_gives_no_gap(rig):
    outcome = rig.run(rig.both(40, carrier=lambda seen: setattr(seen, "late", 6.0 * (seen.time > 5))))
    assert np.isnan(outcome.gap[outcome.time > 5.1]).all()
    assert "Carrier position, heading, attitude and heave late" in outcome.faults()


def test_a_backlog_after_a_stall_is_not_taken_for_the_present(rig):
    outcome = rig.run(
        rig.both(30, carrier=lambda seen: setattr(seen, "late", (seen.time > 5) * max(20 - seen.time, 0)))
    )
    assert np.nanmax(outcome.error()) < 0.005
    assert np.isnan(outcome.gap[(outcome.time > 5.1) & (outcome.time < 19)]).all()
    assert np.isfinite(outcome.gap[outcome.time > 20]).all()


def test_a_backlog_at_the_start_is_soon_left_behind(rig):
    outcome = rig.run(rig.both(20, carrier=lambda seen: setattr(seen, "late", max(8 - seen.time, 0))))
    assert outcome.error()[outcome.time > 10.5].max() < 0.005


@pytest.mark.parametrize("seed", range(3))
def test_sentences_may_be_lost_repeated_and_overtaken_one_by_one(rig, seed):
    random, packets = np.random.default_rng(seed), []
    for packet in rig.both(30, apart=True):
        for _ in range(random.choice(3, p=[0.03, 0.92, 0.05])):
            late_s = random.uniform(0, 0.02) + 0.15 * (random.random() < 0.02)
            packets.append(packet._replace(received_s=packet.received_s + late_s))
    outcome = rig.run(packets)
    error = outcome.error()[outcome.time > 1]
    assert np.sqrt(np.mean(error**2)) < 0.01 and error.max() < 0.1
    assert 290 < len(outcome.time) < 305 and np.diff(outcome.time).max() < 0.15
    assert not outcome.faults()


def test_sentences_that_trail_in_their_cycle_take_its_time(rig):
    packets = rig.both(15, rate_hz=1, apart=True)
    packets = [each._replace(received_s=each.received_s + 0.24 * (b"GGA" not in each.data)) for each in packets]
    outcome = rig.run(packets)
    assert outcome.error()[::10].max() < 0.005 and outcome.time[::10] == pytest.approx(np.arange(15))


@pytest.mark.parametrize("shared_feed", [False, True])
def test_slow_gnss_goes_with_a_fast_motion_sensor(rig, shared_feed):
    packets = rig.send("Carrier motion", 10)
    if shared_feed:
        packets += rig.send("FLNG motion", 10, 1, ["GGA"]) + rig.send("FLNG motion", 10, 100, ["PSXN"], phase_s=0.003)
    else:
        rig.add_feed("MRU", vessel="flng", sensor="main", format="tss1", delay_s=0.2)
        packets += rig.send("FLNG motion", 10, 1, ["GGA", "HDT"]) + rig.send("MRU", 10, 100, ["TSS1"], delayed(0.2))
    outcome = rig.run(packets)
    later = outcome.time > 2
    assert np.abs(outcome.samples.values[later, 2:5] - rig.waves(outcome.time[later])[:, 2:5]).max() < 0.012
    assert outcome.error()[later].max() < 0.04
    assert np.diff(outcome.time[later]) == pytest.approx(0.1, abs=0.01)
    assert (outcome.given_s - outcome.time)[later].max() < 1.3


def test_several_untimed_telegrams_in_one_read_are_spread_out(rig):
    rig.add_feed("MRU", vessel="flng", sensor="main", format="tss1")
    lines = rig.send("MRU", 10, 50, ["TSS1"])
    reads = [
        lines[at + 9]._replace(data=b"".join(line.data for line in lines[at : at + 10])) for at in range(0, 500, 10)
    ]
    outcome = rig.run(reads + rig.send("FLNG motion", 10, 10, ["GGA", "HDT"]) + rig.send("Carrier motion", 10))
    assert outcome.error()[outcome.time > 1].max() < 0.015


def test_no_sample_is_lost_at_100_hz(rig):
    rig.edit(lambda site: site.update(live={"rate_hz": 100.0}))
    packets = rig.both(6, delayed(0, 0.03, 0.01), delayed(0, 0.03, 0.01, seed=1), rate_hz=100)
    outcome = rig.run(packets + packets[::17])
    assert 597 <= len(outcome.time) <= 600
    assert outcome.error().max() < 0.02


@pytest.mark.parametrize(("rate_hz", "phase_s"), [(10, 0.0), (10, 0.05), (10, 0.08), (20, 0.01), (100, 0.0), (5, 0.0)])
def test_rows_come_evenly_at_the_sites_rate(rig, rate_hz, phase_s):
    outcome = rig.run(rig.send("FLNG motion", 5, rate_hz) + rig.send("Carrier motion", 5, rate_hz, phase_s=phase_s))
    assert np.diff(outcome.time[5:]) == pytest.approx(0.1, abs=1e-3)


def test_rows_go_on_without_the_carrier_and_without_anything(rig):
    def leaving(seen):
        seen.late = None if 5 < seen.time < 12 else 0.0

    outcome = rig.run(rig.both(15, carrier=leaving), until_s=20)
    time, values = outcome.time, outcome.samples.values
    assert np.diff(time).max() < 0.15 and time[-1] > 17.9
    assert np.isfinite(values[time < 14.95, :6]).all() and np.isnan(values[time > 14.95, :12]).all()
    assert (np.isnan(values[:, 6:12]).all(axis=1) == ((time > 5.05) & (time < 12.05) | (time > 14.95)))[
        np.abs(time - 12.05) > 0.1
    ].all()
    assert (outcome.given_s - time)[time < 15].max() < 1.2 and (outcome.given_s - time).max() < 2
    assert outcome.alarms() == {"data_lost": pytest.approx(7.5, abs=0.1)}
    assert "Carrier motion is silent" in outcome.faults()


def test_a_stalled_engine_loses_no_sample(rig):
    intake = Intake(rig.site, rig.start_s)
    for packet in sorted(rig.both(10), key=lambda packet: packet.received_s):
        intake.take(packet)
    samples = intake.samples(rig.start_s + 9.95)
    assert len(samples) == 100 and np.isfinite(samples.values).all()


@settings(max_examples=12, suppress_health_check=["function_scoped_fixture"])
@given(st.integers(0, 10**6))
def test_times_rise_whatever_the_clocks_and_links_do(rig, seed):
    random = np.random.default_rng(seed)

    def havoc(seen):
        seen.utc += random.choice([0, 0, 0, 0, 0, 0.5, -1, 40, -43200]) + 7 * (seen.time // 4 % 2)
        seen.late = random.choice([0, 0, 0.01, 0.3, 3, 12, None])
        seen.heading += random.choice([0, 0, 0, 180])
        seen.fix = random.choice([4, 4, 4, 0, 1])

    if len(rig.site.feeds) < 3:
        rig.add_spare()
    packets = rig.both(10, havoc, havoc, rate_hz=3, apart=True) + rig.send("FLNG spare", 10, 3, spoil=havoc)
    assert not np.isinf(rig.run(packets).samples.values).any()


def test_one_packet_from_the_edge_of_radio_range_does_not_set_the_cycle(rig):
    rig.motion = lambda time: 2 * rig.waves(time)
    packets = rig.send("Carrier motion", 50, 5, spoil=delayed(0.4))
    packets = [packets[0], *packets[150:], *rig.send("FLNG motion", 50, 5)[140:]]
    outcome = rig.run(packets)
    assert outcome.error()[outcome.time > 40].max() < 0.02
    assert outcome.intake.report(rig.start_s + 54).feeds[1].silent


def test_poses_are_worked_out_in_order_after_a_stall_of_fast_sensors(rig):
    intake, asked = Intake(rig.site, rig.start_s), []
    poses = intake._pair.poses
    intake._pair.poses = lambda time_s: asked.append(time_s) or poses(time_s)
    for packet in sorted(rig.both(3, rate_hz=50), key=lambda packet: packet.received_s):
        intake.take(packet)
        if not 1 < packet.received_s - rig.start_s < 2.5:
            intake.samples(packet.received_s)
    assert len(asked) >= 30 and asked == sorted(asked)
