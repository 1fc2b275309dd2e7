import weakref

import numpy as np
import pytest

from engine.alarms.deeds import Action, Deed
from engine.catalogue import Phase
from engine.clearance.alignment import Sighting, align, computed_distance
from engine.errors import InputError
from engine.feeds.traffic import traffic
from engine.live.precedence import Precedence
from engine.readings import Packet
from engine.records.record import Record
from engine.samples import GAP
from engine.site.operation import Operation
from engine.snapshot import Snapshot
from engine.telegrams.mark import MARK


def snapshot(bench):
    return Snapshot(bench.visit.setting.site, bench.visit.history, bench.now_s, 60)


def flng_only(packet):
    return packet if packet.feed.startswith("FLNG") else None


def real(packet):
    return packet._replace(data=packet.data.replace(MARK, b""))


def test_a_whole_visit_and_then_another_carrier_raise_nothing(bench, swell):
    bench.start(phase=Phase.NO_CARRIER)
    for carrier, side in (("Carrier", 1), ("Second", -1)):
        bench.play(swell(30), flng_only)
        assert bench.raised() == []
        operation = Operation.suggested(bench.visit.setting.whole_site, carrier).but(phase=Phase.NO_CARRIER)
        bench.visits.begin(bench.clock_s, operation.but(confirmed=True))

        coming = {"lngc_surge_m": ([0, 150], [-700, 0]), "lngc_sway_m": ([0, 150, 270], [200 * side, 40 * side, 0])}
        approach = swell(280, **coming)
        bench.play(approach[:40])
        bench.amend(phase=Phase.APPROACH)
        bench.play(approach[41:760])
        assert snapshot(bench).present(GAP) == pytest.approx(4.5 + 40 * 80 / 120, abs=0.6)
        bench.play(approach[761:])
        assert bench.visit.model.reached_s < 0  # no model has seen the approach
        bench.amend(phase=Phase.MOORED)
        bench.play(swell(60, 280))
        bench.amend(phase=Phase.ARMS_CONNECTED)
        bench.play(swell(200, 340.5))
        assert snapshot(bench).has_forecast
        assert snapshot(bench).present(GAP) == pytest.approx(4.5, abs=0.3)

        bench.amend(phase=Phase.MOORED)
        bench.amend(phase=Phase.DEPARTURE)
        away = {"lngc_sway_m": ([0, 60, 150, 260], [0, 30 * side, 100 * side, -400 * side])}
        bench.play(swell(260, 541, lngc_surge_m=([60, 150], [0, 700]), **away))  # it crosses ahead
        assert snapshot(bench).present(GAP) > 400
        assert not snapshot(bench).has_forecast
        bench.amend(phase=Phase.NO_CARRIER)
        bench.play(swell(30), flng_only)
        assert bench.raised() == []
    bench.stop()
    assert [path.name[:4] + path.stem[18:] for path in bench.archive.newest_first()] == [
        "0003-second", "0002-carrier", "0001-carrier",
    ]  # fmt: skip


def test_the_gap_is_watched_in_approach_and_a_phase_switches_its_alarms(bench, swell):
    bench.start(phase=Phase.APPROACH)
    bench.play(swell(30, lngc_sway_m=([0, 30], [4, -2])))
    assert bench.raised() == ["gap_breach"]
    bench.amend(phase=Phase.NO_CARRIER)
    bench.wait(5)
    assert "gap_breach" not in bench.visit.shown
    bench.amend(phase=Phase.APPROACH)
    bench.wait(0.1)
    assert "data_lost" in bench.visit.shown
    assert "Phase: approach → no carrier" in bench.remarks()


def test_a_long_hole_stops_the_forecasts_and_they_resume_with_no_new_learning(bench, swell):
    bench.start().play(swell(230))
    assert snapshot(bench).has_forecast
    last_s = bench.now_s
    bench.play(swell(20, 230.5), flng_only)
    (lost,) = [event for event in bench.visit.history.journal.events(np.inf) if event.time > last_s]
    assert lost.alarm == "data_lost"
    assert lost.time - last_s <= 3 + 1e-3
    assert "Carrier motion" in bench.visit.history.surroundings(bench.now_s).reasons["data_lost"]
    assert not snapshot(bench).has_forecast
    bench.play(swell(75, 251))
    assert snapshot(bench).has_forecast
    assert bench.visit.shown == set()


def test_the_sensors_accuracy_widens_the_gaps_band(bench, swell):
    bench.start(bench.text.replace("heading_accuracy_deg = 0.02", "heading_accuracy_deg = 0.05")).play(swell(230))
    shown = snapshot(bench)
    assert shown.present("gap_accuracy_m") > 0.15
    assert shown.path(GAP).half_width.min() >= 1.9 * shown.present("gap_accuracy_m")
    assert shown.path(GAP).half_width.min() > 1.5 * shown.path("relative_sway_m").half_width.min()


def test_a_restart_keeps_alarm_states_the_axes_and_the_learning(bench, swell):
    bench.start()
    bench.amend(confirmed=True, carrier_draft_m=7.8)
    bench.play(swell(260, lngc_sway_m=([240, 255], [0, -1.8]), flng_surge_m=([0, 200], [0, 1])))
    bench.visit.note(bench.now_s, Deed(bench.now_s, Action.ACKNOWLEDGE))
    before, path = bench.visit.history.journal.state(bench.now_s), bench.visit.path
    assert ("gap_breach", True) in [(alert.name, alert.acknowledged) for alert in before.alerts]
    raised, stopped_s = bench.raised(), bench.now_s
    bench.stop()

    bench.clock_s += 10
    bench.start()
    assert (bench.visit.path, bench.visit.setting.operation.carrier_draft_m) == (path, 7.8)
    bench.play(swell(5, 270, lngc_sway_m=([0], [-1.8]), flng_surge_m=([0], [1])))
    assert bench.visit.history.journal.state(bench.now_s).alerts == before.alerts
    assert bench.raised() == raised
    assert snapshot(bench).present("flng_surge_m") == pytest.approx(1, abs=0.25)
    assert len(bench.visit.history.forecasts(0, stopped_s)) > 20
    bench.play(swell(70, 275.5, lngc_sway_m=([0, 10], [-1.8, 0]), flng_surge_m=([0], [1])))
    assert snapshot(bench).has_forecast  # from cold it would take 195 s
    assert "gap_breach" not in bench.visit.shown


def test_a_clock_that_was_put_back_does_not_turn_the_recording_back(bench, swell):
    bench.start().play(swell(20))
    stopped_s = bench.now_s
    bench.stop()
    bench.clock_s -= 7200
    bench.start().play(swell(10, 21))
    assert stopped_s + 10 < bench.now_s < stopped_s + 15
    assert bench.visit.setting.utc(bench.now_s).timestamp() == pytest.approx(bench.clock_s, abs=0.01)


def test_a_model_belongs_to_its_carrier(bench, wait_until, swell, monkeypatch):
    warmed = []
    monkeypatch.setattr("engine.live.memory.Hybrid.warm_start", lambda _, arrays: warmed.append(len(arrays)))
    bench.start().play(swell(20))
    for carrier, warm_starts in (("Second", 0), ("Carrier", 1)):
        wait_until(lambda: bench.workers.idle)
        ended = bench.visit.recorder
        bench.visits.begin(bench.clock_s, Operation.suggested(bench.visit.setting.whole_site, carrier))
        wait_until(lambda ended=ended: ended.is_finished)
        bench.play(swell(5))
        assert len(warmed) == warm_starts


def test_simulated_and_real_traffic_never_share_a_recording(bench, swell):
    bench.start().play(swell(10))
    assert bench.visit.setting.simulated
    bench.wait(30)
    bench.play(swell(20), real)
    assert not bench.visit.setting.simulated
    bench.play(swell(10, 20.5, lngc_sway_m=([0], [-3])))  # a stray player
    assert not bench.visit.setting.simulated
    assert bench.raised() == ["data_lost"]
    assert "Simulated traffic" in bench.visit.history.surroundings(bench.now_s).reasons["data_lost"]
    bench.wait(60)
    bench.play(swell(10))
    assert bench.visit.setting.simulated
    bench.stop()
    assert len(bench.archive.newest_first()) == 3


def test_a_changed_limit_is_in_force_at_once_and_journalled(bench, swell):
    bench.start().play(swell(230, lngc_sway_m=([0], [-0.5])))
    path = bench.visit.path
    bench.edit("limit_m = 3.0", "limit_m = 4.4")
    bench.play(swell(3, 230.5, lngc_sway_m=([0], [-0.5])))
    assert "gap_breach" in bench.visit.shown
    assert "Site: gap.limit_m: 3.0 → 4.4" in bench.remarks()
    assert snapshot(bench).has_forecast
    assert bench.visit.path == path


@pytest.mark.parametrize("carrier", ["Carrier", "Second"])
def test_an_alignment_takes_out_a_heading_error(bench, swell, carrier):
    bench.start()
    bench.visits.begin(bench.clock_s, Operation.suggested(bench.visit.setting.whole_site, carrier))
    site, truth = bench.visit.setting.site, swell(20)
    askew = site.carrier.sensors[0].model_copy(update={"mounting_deg": [0.0, 0.0, 0.3]})
    as_built = site.model_copy(update={"carriers": [site.carrier.model_copy(update={"sensors": [askew]})]})

    def errors():
        bench.play(truth, site=as_built)
        seen = bench.visit.history.samples(bench.now_s - 1e-3, np.inf)
        return [Sighting(x, *(computed_distance(site, s, x, True) for s in (seen, truth[-1:]))) for x in (90, -90)]

    fore, aft = errors()
    assert abs(fore.computed_m - fore.measured_m) > 0.9  # 0.3° over the 200 m from the antenna
    bench.amend(alignment=align(site, None, fore, aft))
    for sighting in errors():
        assert sighting.computed_m == pytest.approx(sighting.measured_m, abs=0.02)
    with pytest.raises(InputError, match="Check the distances"):
        align(site, None, Sighting(90, 4.5, 45), aft)
    with pytest.raises(InputError, match="at least 50 m"):
        align(site, None, Sighting(-80, 4.5, 4.5), aft)


def test_a_failed_model_is_told_and_replaced_and_delays_no_alarm(bench, swell, monkeypatch):
    bench.start().play(swell(5))
    with monkeypatch.context() as patch:
        patch.setattr("engine.forecast.hybrid.forecaster.Hybrid.observe", lambda *_: 1 / 0)
        bench.play(swell(10, 5.5, lngc_sway_m=([0, 8], [0, -1.8])))
    assert "ZeroDivisionError" in snapshot(bench).status.fault
    assert {"gap_breach", "forecast_degraded"} <= bench.visit.shown
    bench.play(swell(40, 16, lngc_sway_m=([0, 8], [-1.8, 0])))
    bench.play(swell(2, 56.5))
    assert not snapshot(bench).status.stopped


def test_a_player_left_running_hides_no_breach_from_a_new_operation_or_a_restart(bench, swell):
    def both():
        site, start_s = bench.visit.setting.site, bench.clock_s + 0.5
        records = Record("player", swell(8)), Record("sea", swell(8, lngc_sway_m=([0], [-1.8])))
        for played, sensed in zip(*(traffic(record, site, start_s, 2) for record in records), strict=True):
            bench.clock_s = played.received_s
            bench.visits.step([played, real(sensed)._replace(sender="127.0.0.1:1")], bench.clock_s, ())
        assert "gap_breach" in bench.visit.shown
        assert not bench.visit.setting.simulated

    bench.start().play(swell(8), real)
    bench.visits.begin(bench.clock_s, bench.visit.setting.operation)
    both()
    bench.stop()
    bench.start()
    both()
    bench.stop()
    assert len(bench.archive.newest_first()) == 2


def test_a_renamed_carrier_stays_the_carrier_and_a_removed_one_keeps_the_phase(bench):
    whole_site = bench.start().visit.setting.whole_site
    operation = Operation.suggested(whole_site, "Second").but(phase=Phase.NO_CARRIER, confirmed=True)
    bench.visits.begin(bench.clock_s, operation)
    bench.edit('"Second"', '"Renamed"')
    assert bench.visit.setting.operation == operation.but(carrier="Renamed")
    with pytest.raises(InputError, match="no carrier named 'Second'"):
        bench.visits.begin(bench.clock_s, operation)
    text = bench.visit.setting.site_text
    bench.edit(text[text.rindex("[[carriers]]") :], "")
    assert bench.visit.setting.operation == Operation(carrier="Carrier", side="port", phase=Phase.NO_CARRIER)
    assert "Renamed is no longer in the site" in bench.notices[0]


def test_a_change_that_needs_a_new_recording_keeps_what_awaits_acknowledgement(bench, swell):
    bench.start().play(swell(50, lngc_sway_m=([0, 8, 12, 20], [0, -1.8, -1.8, 0])))
    bench.visit.note(bench.now_s, Deed(bench.now_s, Action.SHELVE, "hawsers", "being changed", 600))
    path, before = bench.visit.path, bench.visit.history.journal.state(bench.now_s)
    bench.edit("at_rest_m = 4.5", "at_rest_m = 4.6")
    bench.play(swell(3, 50.5))
    state = bench.visit.history.journal.state(bench.now_s)
    assert bench.visit.path != path
    assert [(alert.name, alert.active, alert.acknowledged) for alert in state.alerts] == [("gap_breach", False, False)]
    assert [shelf.reason for shelf in state.shelved] == [shelf.reason for shelf in before.shelved] == ["being changed"]


def test_an_ended_operation_is_freed_with_no_collector(bench, swell, no_collector, wait_until):
    bench.start().play(swell(20))
    large = [weakref.ref(part) for part in (bench.visit.history, bench.visit.model._forecasting.forecaster)]
    bench.visits.begin(bench.clock_s, bench.visit.setting.operation)
    wait_until(lambda: bench.wait(0.1) or not any(part() for part in large), 20)


def test_the_plant_is_not_told_that_a_silent_range_sensor_agrees(bench, swell):
    feed = (
        '[[feeds]]\nname = "Range"\nvessel = "flng"\ntransport = "udp"\nport = 10200\ntarget_m = [0.0, -27.0, 10.0]\n'
    )
    bench.start(bench.text + feed).play(swell(10), lambda packet: None if packet.feed == "Range" else packet)
    values = bench.visits.plant_values()
    assert (values.is_watched("gap_breach"), values.is_blind("range_mismatch")) == (True, True)


def test_a_vessels_feed_is_real_though_it_names_no_sensor(site):
    feeds = [site.feeds[0].model_copy(update={"sensor": None})]
    sensed = Packet(feed=feeds[0].name, received_s=1.0, data=b"$HEHDT,1.0,T", sender="a")
    assert Precedence().believed([sensed, sensed._replace(data=MARK + sensed.data)], feeds) == [sensed]
