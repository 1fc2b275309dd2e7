import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtWidgets import QLabel, QLineEdit

from console.theme import PALETTES
from console.views.file_dialogs import FileDialog
from engine.catalogue import Priority
from engine.feeds.offloading import OPENS_AT_S
from engine.sources import open_record

Key = Qt.Key


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(500, 300), Qt.DropAction.CopyAction, data, *plain))


def banner_colour(window):
    return window.banner.grab().toImage().pixelColor(window.banner.width() - 330, 6)


def test_it_says_that_it_is_learning_and_then_forecasts(replaying):
    screen = replaying.watch_screen
    replaying.seek(100)
    assert replaying.banner.headline.text().startswith("Learning: first forecast in about")
    assert screen.readout.least.text() == screen.readout.chance.text() == "—"
    assert float(screen.readout.gap.text().removesuffix(" m")) == pytest.approx(4.5, abs=0.2)
    assert not len(screen.gap.plot.forecast.x)

    replaying.seek(240)
    assert replaying.banner.headline.text() == "No alarms"
    assert screen.readout.chance.text() == "< 1%"
    for plot in (screen.gap, *screen.motions.flng.plots, *screen.motions.carrier.plots):
        assert len(plot.plot.forecast.x) + len(plot.plot.faded.x) > 190


def test_a_breach_is_shown_silenced_acknowledged_and_cleared(replaying, qtbot):
    banner, alarm = replaying.banner, QColor(PALETTES["dusk"].alarm)
    replaying.seek(420)
    assert banner.headline.text().startswith("Gap past its limit: 2.")
    assert banner_colour(replaying) == alarm
    assert replaying.horn.sounding is None  # paused

    qtbot.keyClick(replaying, Key.Key_Space)
    assert replaying.horn.sounding is Priority.ALARM
    qtbot.keyClick(replaying, Key.Key_S)
    assert (replaying.horn.sounding, banner.silence.text()) == (None, "Silent 30 s")
    assert banner_colour(replaying) == alarm
    replaying.watch.advance(30.5)
    replaying.refresh()
    assert replaying.horn.sounding is Priority.ALARM

    qtbot.mouseClick(banner.acknowledge, Qt.MouseButton.LeftButton)
    assert (replaying.horn.sounding, banner.stage.text()) == (None, "ALARM\nacknowledged")
    assert banner_colour(replaying) != alarm
    assert not banner.acknowledge.isEnabled()

    replaying.seek(410)  # before the acknowledgement
    assert banner.stage.text() == "ALARM"


def test_lost_data_looks_lost(replaying, qtbot):
    screen = replaying.watch_screen
    replaying.seek(510)
    assert replaying.banner.headline.text().startswith("Motion data lost")
    assert "Missing: carrier yaw" in replaying.banner.detail.text()
    assert (
        screen.readout.gap.text() == screen.readout.chance.text() == screen.motions.carrier.plots[5].value.text() == "—"
    )
    assert not len(screen.gap.plot.forecast.x)
    assert replaying.status.fields["feed"].text() == "Feed LOST"

    replaying.toggle_pause()
    replaying.watch.advance(30)
    replaying.refresh()
    returned = [alert for alert in replaying.scene.alarms.alerts if alert.name == "data_lost"]
    assert [(alert.active, alert.acknowledged) for alert in returned] == [(False, False)]
    assert screen.gap.plot.message.startswith("Forecasts resume")


def test_a_seek_shows_what_a_record_that_ended_there_would(replaying, qtbot, eventful_path, save_table, tmp_path):
    def shown():
        plot, readout = replaying.watch_screen.gap.plot, replaying.watch_screen.readout
        curves = [np.concatenate(curve[:2]) for curve in (plot.measured, plot.forecast, plot.faded, plot.earlier)]
        return np.concatenate(curves), [
            label.text() for label in (replaying.banner.headline, readout.least, readout.chance)
        ]

    samples = open_record(eventful_path).samples[:2470]  # a few seconds before the breach
    replaying.seek(599)
    replaying.seek(samples.time[-1])
    curves, texts = shown()

    drop(replaying, save_table(samples, tmp_path / "cut.csv"))
    qtbot.waitUntil(lambda: replaying.watch.record.name == "cut.csv", timeout=30_000)
    qtbot.keyClick(replaying, Key.Key_End)
    qtbot.waitUntil(lambda: replaying.scene is not None, timeout=60_000)
    np.testing.assert_allclose(shown()[0], curves, atol=1e-5)
    assert shown()[1] == texts
    assert replaying.status.mode.text() == "REPLAY · ENDED"


@pytest.mark.parametrize("text", ["4.50 m", "10.56 m", "−128.00 m"])
def test_the_gap_figure_always_fits(window, text):
    readout = window.watch_screen.readout
    readout.gap.setText(text)
    readout.resize(readout.width(), readout.height() + 1)
    assert 0.6 < readout.gap.fontMetrics().horizontalAdvance(text) / readout.gap.width() <= 1


def test_the_keys_and_the_transport(replaying, qtbot):
    playback, screen = replaying.watch.playback, replaying.watch_screen
    for key in (Key.Key_Home, Key.Key_PageDown, Key.Key_Right, Key.Key_Right, Key.Key_Left):
        qtbot.keyClick(replaying, key)
    assert playback.cursor_s == 310
    for key in (Key.Key_2, Key.Key_T, Key.Key_R, Key.Key_Plus, Key.Key_Plus, Key.Key_Minus):
        qtbot.keyClick(replaying, key)
    assert (replaying.choices.horizon_s, replaying.choices.span_s, playback.speed) == (16, 300, 2)
    assert screen.motions.carrier.plots[1].channel == "relative_sway_m"
    assert "Least in the next 16 s" in [label.text() for label in screen.readout.findChildren(QLabel)]

    timeline = replaying.transport.timeline
    qtbot.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(timeline.width() // 4, 5))
    assert playback.cursor_s == pytest.approx(150, abs=10)
    start_s = playback.cursor_s
    qtbot.wait(250)
    assert playback.cursor_s == start_s
    qtbot.mouseClick(replaying.transport.play, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: playback.cursor_s > start_s + 0.5)


def test_each_palette_covers_the_plots_and_the_menus(replaying, qtbot):
    for name in ("night", "day", "dusk"):
        qtbot.keyClick(replaying, Key.Key_P)
        panel = QColor(PALETTES[name].panel)
        assert replaying.watch_screen.gap.plot.grab().toImage().pixelColor(1, 1) == panel
        assert replaying.menuBar().actions()[0].menu().grab().toImage().pixelColor(2, 2) == panel


def test_a_bad_file_is_named_and_the_replay_goes_on(replaying, qtbot, tmp_path):
    watch, path = replaying.watch, tmp_path / "<b>bad.csv"
    path.write_text("time_s,heave_m\n0,1\n2,1\n1,1\n")
    drop(replaying, path)
    qtbot.waitUntil(lambda: "time runs backwards" in replaying.notice.text())
    assert replaying.notice.isVisible()
    assert replaying.notice.textFormat() == Qt.TextFormat.PlainText
    assert replaying.watch is watch


def test_one_body_opens_from_the_menu_and_hurries_to_its_first_forecast(window, qtbot, sea, save_table, tmp_path):
    path = save_table(sea[:2500].select(("flng_heave_m", "flng_roll_deg")), tmp_path / "body.csv")

    qtbot.keyClick(window, Key.Key_O, Qt.KeyboardModifier.ControlModifier)
    dialog = window.findChild(FileDialog)
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()
    qtbot.waitUntil(lambda: window.scene is not None and window.scene.snapshot.has_forecast, timeout=60_000)
    assert window.watch.playback.shown_speed == 1
    assert [plot.isVisible() for plot in window.watch_screen.body.plots] == [True, True]
    assert not window.watch_screen.readout.isVisible()


def test_the_built_in_offloading_warns_within_two_minutes(window, qtbot):
    window.opener.open_simulated()
    qtbot.waitUntil(lambda: window.scene is not None, timeout=90_000)
    assert window.status.mode.text() == "SIMULATED"
    assert window.scene.snapshot.has_forecast
    assert window.scene.alarms.alerts == []
    history = window.watch.runner.history
    qtbot.waitUntil(lambda: history.end_s > OPENS_AT_S + 120, timeout=60_000)
    events = history.journal.events(OPENS_AT_S + 120)
    raised = [change for change in events if change.time > OPENS_AT_S and change.active]
    breach = next(change for change in raised if change.alarm == "gap_breach")
    assert raised[0].alarm == "gap_caution"
    assert breach.time - raised[0].time > 8


def test_the_window_needs_none_of_the_slow_libraries():
    code = "import sys, console.cli, console.app; print(sorted({'pandas', 'scipy', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "[]"


def test_the_drawings_rest_between_frames_but_not_the_gap_an_alarm_or_a_pause(replaying):
    window, screen = replaying, replaying.watch_screen

    def view_at(time_s):
        window.seek(time_s)
        assert screen.limits.bars.lines[0].figure == screen.readout.gap.text()
        return screen.vessels.plan.view

    first, figure = view_at(100.0), screen.readout.gap.text()
    assert view_at(100.2) is first
    assert screen.readout.gap.text() != figure
    assert view_at(100.2).snapshot.now_s == 100.2
    breach_s = next(e.time for e in window.watch.journal.events(600) if getattr(e, "alarm", "") == "gap_breach")
    assert view_at(breach_s - 0.05) is not view_at(breach_s + 0.05)
