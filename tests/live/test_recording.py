import gzip
import shutil
import sqlite3
import threading
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from engine.alarms.deeds import Action, Deed
from engine.alarms.journal import Journal
from engine.errors import InputError
from engine.live import recorder
from engine.live.workstation import Archive
from engine.recorded import Recorded
from engine.runner import RecordingRunner
from engine.samples import GAP, PAIR
from engine.snapshot import Snapshot
from engine.sources import open_record
from engine.storage.recording import RecordingWriter


def replayed(path):
    with Recorded(path) as recorded:
        history = recorded.new_history(Journal(recorded.setting.site))
        for until_s in (*np.arange(7.3, recorded.end_s(), 50), recorded.end_s()):
            recorded.fill(history, until_s)
    return history


def end_s(path):
    try:
        with Recorded(path) as recorded:
            return recorded.samples((GAP,)).time.max(initial=0)
    except InputError:
        return 0


def test_it_replays_as_it_was_seen_while_still_being_written(bench, wait_until, swell, tmp_path):
    bench.start().play(swell(240, lngc_sway_m=([215, 230], [0, -1.8])))
    bench.visit.note(bench.now_s, Deed(bench.now_s, Action.NOTE, text="'); DROP TABLE events; --"))
    bench.play(swell(2, 240.5, lngc_sway_m=([0], [-1.8])))
    seen, path = bench.visit.history, bench.visit.path
    wait_until(lambda: end_s(path) == seen.samples(0, np.inf).time[-1])
    time.sleep(recorder.COMMIT_S * 2)
    for history in (replayed(path), replayed(Path(shutil.copy(path, tmp_path)))):
        np.testing.assert_array_equal(history.samples(0, 999).values, seen.samples(0, 999).values)
        for rows in ("forecasts", "risk", "limits"):
            assert getattr(history, rows)(0, 999).tobytes() == getattr(seen, rows)(0, 999).tobytes() != b""
        assert history.journal.events(999) == seen.journal.events(999)
        for moment in (10, 100, 235):
            for what in ("status", "setting", "surroundings"):
                assert getattr(history, what)(moment) == getattr(seen, what)(moment)
    with sqlite3.connect(path) as database:
        (count, first), = database.execute("SELECT count(*), min(data) FROM packets")  # fmt: skip
    assert count == 2 * (481 + 5)
    assert b"GGA" in first


def test_a_recording_is_a_record(bench, swell):
    truth = swell(20)
    bench.start().play(truth)
    path = bench.visit.path
    bench.stop()
    assert [file.name for file in path.parent.iterdir()] == [path.name]
    record = open_record(path)
    assert (record.simulated, record.samples.channels, record.samples.time[0]) == (True, PAIR, 0)
    np.testing.assert_allclose(record.samples.column("lngc_roll_deg")[-10:], truth.values[-19::2, 9], atol=0.01)


def test_a_full_disk_raises_an_alarm_and_loses_nothing_once_there_is_room(bench, wait_until, swell, monkeypatch):
    pages, write = [2**30], RecordingWriter.write

    def write_within_quota(writer, batch):  # SQLite's own "database or disk is full"
        writer._database.execute(f"PRAGMA max_page_count = {pages[0]}")
        write(writer, batch)

    monkeypatch.setattr(RecordingWriter, "write", write_within_quota)
    monkeypatch.setattr(recorder, "RETRY_S", 0.1)
    bench.start().play(swell(10))
    pages[0] = 1
    bench.play(swell(30, 10.5))
    wait_until(lambda: bench.visit.recorder.fault)
    bench.play(swell(10, 41, lngc_sway_m=([0, 8], [0, -1.8])))
    assert {"recording_failed", "gap_breach"} <= bench.visit.shown
    assert "disk is full" in bench.visit.history.surroundings(bench.now_s).reasons["recording_failed"]

    pages[0] = 2**30
    wait_until(lambda: not bench.visit.recorder.fault)
    bench.play(swell(20, 51.5, lngc_sway_m=([0], [-1.8])))
    assert "recording_failed" not in bench.visit.shown
    seen, path = bench.visit.history, bench.visit.path
    bench.stop()
    np.testing.assert_array_equal(replayed(path).samples(0, 99).time, seen.samples(0, 99).time)


def test_with_nowhere_to_record_the_watch_goes_on(bench, wait_until, swell, home, monkeypatch):
    monkeypatch.setattr(recorder, "MOST_HELD_BYTES", 1000)
    monkeypatch.setattr(recorder, "RETRY_S", 0.05)
    home.write_text("a file in the folder's place")
    bench.start().play(swell(10))
    wait_until(lambda: bench.visit.recorder.fault)
    bench.play(swell(10, 10.5, lngc_sway_m=([0, 8], [0, -1.8])))
    assert {"recording_failed", "gap_breach"} <= bench.visit.shown
    time.sleep(0.3)
    home.unlink()
    seen, path = bench.visit.history, bench.visit.path
    bench.stop()
    assert replayed(path).journal.events(99) == seen.journal.events(99)  # past the limit, only samples are dropped


def test_a_recording_that_is_deleted_is_begun_again(bench, wait_until, swell):
    bench.start().play(swell(10))
    path = bench.visit.path
    wait_until(lambda: end_s(path))
    path.unlink()
    bench.play(swell(10, 10.5))
    bench.stop()
    assert open_record(path).duration_s > 9


def test_a_damaged_recording_is_left_alone_and_a_new_one_begun(bench, swell):
    bench.start().play(swell(10))
    path = bench.visit.path
    bench.stop()
    path.write_bytes(damaged := path.read_bytes()[:5000])
    with pytest.raises(InputError, match="cannot read the recording"):
        open_record(path)
    assert bench.start().visit.path != path
    assert "could not be resumed" in bench.notices[0]
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    ("pragma", "message"), [("application_id = 7", "not a Gapwatch recording"), ("user_version = 2", "newer Gapwatch")]
)
def test_another_programs_file_or_a_newer_format_is_named(bench, pragma, message):
    path = bench.start().visit.path
    bench.stop()
    with sqlite3.connect(path) as database:
        database.execute(f"PRAGMA {pragma}")
    with pytest.raises(InputError, match=message):
        open_record(path)


def test_a_hung_disk_raises_the_alarm_and_holds_up_neither_a_new_operation_nor_the_old_ones_end(
    bench, wait_until, swell, monkeypatch
):
    answers, write = threading.Event(), RecordingWriter.write
    monkeypatch.setattr(RecordingWriter, "write", lambda *arguments: answers.wait() and write(*arguments))
    monkeypatch.setattr(recorder, "HUNG_S", 0.1)
    ended = bench.start().visit
    wait_until(lambda: ended.recorder.fault)
    bench.play(swell(10, lngc_sway_m=([0, 8], [0, -1.8])))
    bench.visits.begin(bench.clock_s, ended.setting.operation)
    bench.play(swell(2, 10.5))
    assert "recording_failed" in bench.visit.shown
    answers.set()
    wait_until(lambda: ended.recorder.is_finished)
    assert "gap_breach" in replayed(ended.path).journal.state(99).active


def test_a_file_that_reads_but_cannot_be_written_is_left_for_another(bench, wait_until, swell, monkeypatch):
    monkeypatch.setattr(recorder, "RETRY_S", 0.05)
    bench.start().play(swell(10))
    path = bench.visit.path
    bench.stop()
    with closing(sqlite3.connect(path)) as database, path.open("r+b") as file:
        ((page,),) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'packets'")
        file.seek(4096 * (page - 1))
        file.write(bytes(4096))
    bench.start().play(swell(10, 11))
    wait_until(lambda: bench.visit.path != path and end_s(bench.visit.path) > 20)
    assert open_record(path).duration_s > 9


def test_a_far_seek_in_a_long_recording_reads_only_what_is_near(bench, wait_until, swell, site):
    for _ in range(2):
        bench.start().play(swell(10))
        path, stopped_s = bench.visit.path, bench.now_s
        bench.stop()
        bench.clock_s += 5 * 86400
    runner = RecordingRunner(path, site)
    try:
        for cursor_s in (stopped_s - 1, 5.0):
            runner.follow(cursor_s)
            wait_until(partial(lambda at_s: runner.reached(at_s) == 1, cursor_s))
            assert np.isfinite(runner.history.samples(cursor_s - 2, cursor_s).column(GAP)).sum() >= 4
            assert runner.history.start_s == cursor_s - 3 * 3600 or cursor_s < 10
    finally:
        runner.cancel()
        runner.join()


def test_a_recording_of_format_1_opens_whole_and_can_be_resumed(bench, swell):
    """Simulated: 205 s at 2 Hz, with a breach, a note and an acknowledgement. Its model's state is left out."""
    path = Archive("Reference site").new_path("Carrier", bench.clock_s)
    path.parent.mkdir(parents=True)
    path.write_bytes(gzip.decompress(Path(__file__).with_name("format-1.sqlite.gz").read_bytes()))
    history = replayed(path)
    setting, state = history.setting(200), history.journal.state(300)
    assert (setting.simulated, setting.operation.carrier_draft_m, setting.site.gap.limit_m) == (True, 7.8, 3.0)
    assert [(alert.name, alert.acknowledged) for alert in state.alerts if "gap" in alert.name] == [("gap_breach", True)]
    assert "Fender 2 checked" in [getattr(event, "text", "") for event in history.journal.events(300)]
    assert np.nanmin(history.samples(0, 300).column(GAP)) == pytest.approx(2.5, abs=0.25)
    snapshot = Snapshot(setting.site, history, 204, 120)
    assert snapshot.path(GAP).mean[0] == pytest.approx(snapshot.present(GAP), abs=0.3)
    assert (snapshot.risk(32).chance, len(snapshot.limits)) == (1, 1)

    bench.clock_s += 220
    bench.start().play(swell(70, 220, lngc_sway_m=([0], [-1.8])))
    assert bench.visit.path == path
    assert len(bench.visit.history.forecasts(220, 300))
