"""What lasts from one start to the next, windows on other monitors, help, and a screen that stays quick and small."""

import gc
import json
import re
import sys
import threading
import zipfile

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QObject, Qt, QUrl
from PySide6.QtWidgets import QAbstractButton, QComboBox

from console import file_commands, logs, preferences
from console.menus import MOVABLE, TABS
from console.views.manual import FOLDER, Manual
from console.watch import Choices
from console.window import MainWindow
from engine.alarms.journal import Journal
from engine.history import History
from engine.samples import PAIR, Samples
from engine.site.operation import Operation, Setting
from engine.snapshot import Snapshot


def test_choices_and_windows_come_back(window, site, home):
    window.choose(horizon_s=16.0, span_s=900.0, relative=True, palette="night")
    window.resize(1200, 700)
    window.move_out("Alarms").resize(500, 400)
    preferences.save(window)
    assert preferences.saved_choices() == Choices(16.0, 900.0, True, "night")
    again = MainWindow(site)
    preferences.show_as_saved(again)
    assert list(again.floating) == ["Alarms"]
    (home / "screen.ini").write_text("[General]\nhorizon_s=7\npalette=day\nwindow=nonsense\n")
    assert preferences.saved_choices() == Choices(palette="day")
    window.choose(palette="dusk")


def test_a_panel_on_another_monitor_goes_on_and_comes_back(replaying, qtbot):
    replaying.seek(420)
    gap, place = replaying.watch_screen.gap, replaying.watch_screen.gap.geometry()
    floating = replaying.move_out("Gap trend")
    replaying.choose(tab="Models")
    replaying.seek(300)
    assert gap.window() is floating
    assert gap.plot.measured.y[-1] == pytest.approx(replaying.scene.snapshot.present("gap_m"))
    floating.close()
    replaying.choose(tab="Watch")
    qtbot.waitUntil(lambda: gap.geometry() == place)

    for name in MOVABLE:
        replaying.move_out(name)
    replaying.refresh()
    for floating in list(replaying.floating.values()):
        floating.close()
    for tab in TABS:
        replaying.choose(tab=tab)
        assert [name for name in TABS if replaying.pages[name].isVisible()] == [tab]


def test_every_control_can_be_reached_by_keyboard(replaying):
    for tab in TABS:
        replaying.choose(tab=tab)
    controls = [*replaying.findChildren(QAbstractButton), *replaying.findChildren(QComboBox)]
    named = [each for each in controls if isinstance(each, QComboBox) or each.text()]
    in_a_group = [each for each in named if isinstance(each, QAbstractButton) and each.group()]  # by the arrow keys
    assert len(named) > 40
    assert [each for each in named if each not in in_a_group and not each.focusPolicy() & Qt.FocusPolicy.TabFocus] == []


def test_the_manual_opens_and_its_links_lead_somewhere(window):
    manual = Manual(window)
    assert "Operator" in manual.page.toPlainText()
    linked = set()
    for page in FOLDER.glob("*.md"):
        for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text("utf-8")):
            assert (FOLDER / target).is_file(), (page.name, target)
            linked |= {target} if page.name == "index.md" else set()
    assert linked >= {page.name for page in FOLDER.glob("*.md")} - {"index.md"}
    manual.page.setSource(QUrl("watch.md"))
    assert "Acknowledge" in manual.page.toPlainText()


def test_an_unexpected_error_is_told_once_and_logged_and_goes_into_the_diagnostics(
    replaying, qtbot, tmp_path, monkeypatch
):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    monkeypatch.setattr("logging.root.handlers", [])
    told = []
    logs.start_logging(told.append)
    with monkeypatch.context() as patch:
        patch.setattr(replaying.watch_screen.gap, "refresh", lambda *_: 1 / 0)
        replaying.watch.seek(415)
        replaying.watch.toggle_pause()
        qtbot.waitUntil(lambda: replaying.watch.now_s > 416, timeout=30_000)
    assert told == ["ZeroDivisionError: division by zero"]
    assert replaying.banner.headline.text().startswith("Gap past its limit")
    assert replaying.horn.sounding is not None

    file_commands.save_diagnostics(replaying, tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert b"ZeroDivisionError" in archive.read("logs/gapwatch.log")
        assert "numpy" in json.loads(archive.read("system.json"))["libraries"]


@pytest.mark.parametrize("span_s", [900.0, 43200.0])
def test_a_long_span_keeps_every_extreme_and_sees_nothing_ahead(site, span_s):
    moments = np.arange(0, 50_000, 0.2)
    values = np.random.default_rng(0).normal(size=(len(moments), 2))
    values[:, 1] = (moments / 100 + 180) % 360 - 180  # a turn in ten hours
    values[(moments > 44_000) & (moments < 44_300)] = np.nan
    history = History(Setting(site, Operation.suggested(site)), Journal(site), ("heave_m", "yaw_deg"), (), 0.2, 60_000)
    history.add_samples(Samples(history.channels, moments, values))
    for now_s in (44_500.1, 44_500.5, 44_600.0, 44_450.0, 18_100.0, 49_000.0):  # on, back, far back, far on
        snapshot = Snapshot(site, history, now_s, span_s)
        before_s, heave = snapshot.past("heave_m")
        shown = values[(moments >= now_s + before_s[0] - span_s / 3600 - 1e-6) & (moments <= now_s), 0].astype("f4")
        assert (np.nanmin(heave), np.nanmax(heave)) == (np.nanmin(shown), np.nanmax(shown))
        assert len(heave) <= 1800
        assert before_s.max() <= 0
        assert np.nanmax(np.abs(np.diff(snapshot.past("yaw_deg")[1]))) < 1


def test_noisy_curves_with_holes_are_cut_down_to_the_pixels_and_nothing_grows(window, qtbot, save_table, tmp_path):
    moments = np.arange(0, 130, 0.02)
    values = np.where(np.arange(len(moments))[:, None] % 2, 1.0, -1.0) * np.tile([0.1, 0.1, 0.1, 0.1, 0.1, 0.01], 2)
    values[::10] = np.nan
    values[:, 7] -= 2
    window.opener.open_record(save_table(Samples(PAIR, moments, values), tmp_path / "noise.csv"), at_s=125)
    qtbot.waitUntil(lambda: window.scene is not None, timeout=60_000)
    window.toggle_pause()

    def frames(count):
        for frame in range(count):
            window.watch.playback.cursor_s = 121 + frame % 25 * 0.3
            window.choose(tab=TABS[frame % 20 == 10], relative=frame % 7 < 3)
            window.repaint()
        gc.collect()
        return psutil.Process().memory_info().rss, len(window.findChildren(QObject))

    memory, objects = frames(60)
    later_memory, later_objects = frames(240)
    assert max(len(plot.plot.measured.x) for plot in window.watch_screen.motions.flng.plots) < 400  # of 5,400
    assert later_objects == objects
    assert later_memory < memory + 15e6
    window.banner.acknowledge.click()
    assert "gap_breach" in window.scene.alarms.active - window.scene.alarms.unacknowledged
