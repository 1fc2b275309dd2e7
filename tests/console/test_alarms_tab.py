"""The banner and the Alarms tab, over a real history and journal whose alarms the test raises."""

import csv
from unittest.mock import Mock, patch

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QWidget

from console.app import application
from console.horn import Horn
from console.views import journal_panel
from console.views.alarms_tab import AlarmsTab
from console.views.banner import AlarmBanner
from console.views.shelve_dialog import ShelveDialog
from console.views.widgets import column
from console.watch import Scene, Watch
from engine.alarms.deeds import Action, Deed
from engine.alarms.journal import Journal
from engine.catalogue import ALARMS, Change, Phase
from engine.history import History, Surroundings
from engine.samples import PAIR, Samples
from engine.screening import Screening
from engine.site.operation import Operation, Setting

NOON_S = 1_798_891_200.0  # 2027-01-02 12:00 UTC


def no_device():
    raise OSError("no sound device")


class Desk(QWidget):
    """What the two ask of the main window."""

    replay = None

    def __init__(self, site):
        super().__init__()
        self.setting = Setting(site, Operation.suggested(site), epoch_s=NOON_S)
        time = np.arange(0, 1000, 0.5)
        still = np.random.default_rng(0).normal(0, 0.01, (len(time), 12))
        samples, _ = Screening(site, PAIR).check(Samples(PAIR, time, still))
        self.journal, self.now_s, self.moments, self.notices = Journal(site), 0.0, [], []
        self.history = History(self.setting, self.journal, samples.channels, (), 0.5, keep_s=1000)
        self.history.add_samples(samples)
        self.watch = Mock(Watch, journal=self.journal, simulated=True, utc=self.setting.utc)
        self.watch.name = "Drill"
        self.horn, self.show_moment, self.show_notice = Horn(no_device), self.moments.append, self.notices.append
        self.banner, self.tab = AlarmBanner(self.act), AlarmsTab(self)
        self.setLayout(column(self.banner, (self.tab, 1), margins=(8, 5)))
        self.wait(0)

    def wait(self, seconds):
        self.now_s += seconds
        self.scene = self.watch and Scene.of(self.history, self.now_s, 120)
        self.banner.refresh(self.scene, "Opening…")
        self.tab.refresh()

    def change(self, *names, active=True):
        self.journal.add(Change(self.now_s + 1, name, active) for name in names)
        self.wait(1)

    def act(self, action, situation="", text="", for_s=0.0):
        self.journal.add([Deed(self.now_s, action, situation, text, for_s)])
        self.wait(0)

    def enter(self, phase, **site_changes):
        site, operation = self.setting.whole_site.model_copy(update=site_changes), self.setting.operation
        self.history.add_standing([(self.now_s, Setting(site, operation.but(phase=phase), epoch_s=NOON_S))])
        self.wait(0)


@pytest.fixture
def desk(qtbot, site):
    application()
    desk = Desk(site)
    qtbot.addWidget(desk)
    desk.resize(1366, 660)
    desk.show()
    yield desk
    desk.horn.close()


def texts(table, place):
    model = table.model()
    return [model.index(row, place).data() for row in range(model.rowCount())]


def test_one_situation_is_acknowledged_and_the_choice_follows_its_row(desk):
    desk.change("range_mismatch")
    desk.change("data_lost")
    assert (desk.tab.active.chosen, desk.tab.active.chosen_row) == ("range", 1)
    assert desk.banner.acknowledge.text() == "Acknowledge all"
    desk.tab.acknowledge.click()
    assert texts(desk.tab.active, 1) == ["New", "Acknowledged"]
    assert texts(desk.tab.active, 2) == ["12:00:02 UTC", "12:00:01 UTC"]
    desk.change("range_mismatch", active=False)
    assert desk.tab.active.chosen is None
    assert not desk.tab.acknowledge.isEnabled()


def test_shelving_needs_a_reason_and_runs_out(desk):
    desk.enter(Phase.APPROACH)
    desk.change("range_mismatch")
    desk.tab.shelve.click()
    dialog = desk.findChild(ShelveDialog)
    dialog.reason.setText("  ")
    dialog.yes.click()
    assert dialog.fault.text() == "Give a reason"
    dialog.reason.setText("<b>Spray</b> on the lens")
    dialog.yes.click()
    assert desk.banner.headline.text() == "No alarms but those shelved"
    assert desk.banner.others.first.text() == "Shelved: range"
    assert texts(desk.tab.shelved, 1) == ["12:15:01 UTC"]
    tip = desk.tab.shelved.model().index(0, 2).data(Qt.ItemDataRole.ToolTipRole)
    assert QTextDocumentFragment.fromHtml(tip).toPlainText() == "<b>Spray</b> on the lens"
    desk.wait(900)
    assert texts(desk.tab.active, 1) == ["New"]
    assert texts(desk.tab.journal.table, 1) == ["Shelf expired", "Shelved", "Raised"]


def test_unshelving(desk):
    desk.change("sensor_fault")
    desk.act(Action.SHELVE, "sensors", "Known", 300)
    desk.tab.unshelve.click()
    assert (texts(desk.tab.shelved, 0), texts(desk.tab.active, 1)) == ([], ["New"])


def test_a_breach_cannot_be_shelved_nor_what_rose_while_the_dialog_was_open(desk):
    desk.change("arms_pre_alarm")
    desk.tab.shelve.click()
    dialog = desk.findChild(ShelveDialog)
    dialog.reason.setText("Known")
    desk.change("arms_stop_transfer")
    dialog.yes.click()
    assert not desk.scene.alarms.shelved
    assert dialog.fault.text() == "It has become worse meanwhile: arms past stop transfer"
    desk.change("gap_breach")
    desk.tab.active.selectRow(0)
    desk.wait(0)
    assert not desk.tab.shelve.isEnabled()


def test_the_banner_shows_what_sounds_with_its_cause_and_the_site_s_advice(desk):
    desk.enter(Phase.ARMS_CONNECTED, advice={"recording_failed": "Call IT on 4411"})
    desk.history.add_standing([(0.0, Surroundings(reasons={"recording_failed": "The disk is full"}))])
    desk.change("data_lost")
    desk.banner.acknowledge.click()
    desk.change("recording_failed")
    assert desk.banner.detail.text().split("   ·   ") == [
        "Call IT on 4411",
        "The disk is full",
        "Raised at 12:00:02 UTC",
    ]
    assert desk.banner.others.first.text() == "Also: motion data lost"
    desk.wait(60)
    assert desk.banner.stage.text() == "ALARM\nescalated"
    assert texts(desk.tab.journal.table, 1)[0] == "Escalated"


def test_a_flood_of_alarms_leaves_the_headline_its_room(desk, qtbot):
    desk.change(*ALARMS)
    others = len({alarm.situation for alarm in ALARMS.values()}) - 2
    assert desk.banner.others.rest.text() == f"{others} more ({others} new)"
    desk.grab()
    assert desk.width() == 1366
    assert desk.banner.headline.width() > 550


@pytest.mark.parametrize(
    ("phase", "watched", "off"),
    [
        (Phase.NO_CARRIER, "Nothing is watched", "Motion data lost"),
        (Phase.APPROACH, "distance between the hulls is watched, with no forecast", "Gap may pass its limit"),
        (Phase.MOORED, "no early warning", "arms"),
        (Phase.ARMS_CONNECTED, "no early warning", "no alarm off"),
    ],
)
def test_each_phase_says_what_is_watched_and_what_is_off(desk, phase, watched, off):
    desk.enter(phase)
    assert watched in desk.banner.detail.text()
    assert off in desk.tab.off.text()


def test_a_note_is_found_exported_and_jumped_to(desk, qtbot, tmp_path):
    panel = desk.tab.journal
    desk.change("gap_caution")
    desk.wait(9)
    qtbot.keyClicks(panel.note, "=Tug called")
    qtbot.keyClick(panel.note, Qt.Key.Key_Return)
    panel.table.selectRow(0)
    desk.change("gap_caution", active=False)
    panel.jump.click()
    assert desk.moments == [10]
    panel.search.setText("TUG note")
    qtbot.waitUntil(lambda: texts(panel.table, 4) == ["=Tug called"])
    panel.export_to(tmp_path / "journal.csv")
    qtbot.waitUntil(lambda: len(desk.notices) == 1)
    with (tmp_path / "journal.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["text"], row["source"]) for row in csv.DictReader(file)] == [("'=Tug called", "Drill (simulated)")]
    panel.export_to(tmp_path)
    qtbot.waitUntil(lambda: "is a folder" in desk.notices[-1])
    panel.model.search("caution 12:00:11")
    assert texts(panel.table, 1) == ["Cleared"]
    panel.model.search("")
    desk.wait(-5)
    assert texts(panel.table, 1) == ["Raised"]


def test_a_long_journal_words_only_what_is_in_view_or_new(desk):
    desk.journal.add(Change(k / 1000, "sensor_fault", k % 2 == 0) for k in range(20_000))
    desk.wait(20)
    desk.tab.journal.model.search("raised")
    with patch.object(journal_panel, "describe", side_effect=journal_panel.describe) as describe:
        desk.change("data_lost")
        desk.grab()
    assert desk.tab.journal.count.text() == "10,001 of 20,001 entries, times in UTC, simulated"
    assert describe.call_count < 1000


def test_a_missing_sound_device_and_a_missing_watch_are_plain(desk, qtbot):
    qtbot.waitUntil(lambda: desk.horn.unavailable)
    desk.change("gap_breach")
    desk.watch = None
    desk.wait(0)
    assert desk.tab.sound.text().startswith("NO SOUND")
    assert (texts(desk.tab.active, 0), texts(desk.tab.journal.table, 0)) == ([], [])


def test_in_the_main_window_a_journal_entry_leads_to_its_moment(replaying):
    replaying.seek(470)
    replaying.choose(tab="Alarms")
    panel = replaying.findChild(AlarmsTab).journal
    panel.model.search("raised gap_breach")
    panel.table.selectRow(0)
    replaying.refresh()
    panel.jump.click()
    assert 380 < replaying.scene.snapshot.now_s < 405
    assert replaying.banner.headline.text().startswith("Gap past its limit")
