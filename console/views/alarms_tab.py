"""The Alarms tab: what is active, what is shelved or off, the sounds, and the journal."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from console import alert_wording
from console.horn import PATTERNS
from console.theme import font
from console.views.alert_symbol import alert_symbol, symbol_of
from console.views.journal_panel import JournalPanel
from console.views.rows import Cell, SituationTable
from console.views.shelve_dialog import ShelveDialog
from console.views.widgets import BOLD, Panel, button, column, label, paragraph, row, rule
from console.watch import Scene
from engine.alarms.alerts import Alert, Shelf
from engine.alarms.annunciator import NEVER_SHELVED
from engine.alarms.deeds import Action
from engine.catalogue import ALARMS, Priority

if TYPE_CHECKING:
    from console.window import MainWindow

SHELVE_TIP = (
    "Hide the chosen situation for a while, with a reason. A gap past its limit and lost data cannot be shelved"
)
TIPS = {"Since": "When this alert was raised", "Until": "When the shelf ends by itself"}


class AlarmsTab(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window

        self.active = SituationTable(
            {"Priority": 105, "State": 130, "Since": 110, "Alert": 0, "What to do": 0}, TIPS, "Active"
        )
        self.acknowledge = button("Acknowledge", self._acknowledge, "The chosen situation alone")
        self.shelve = button("Shelve…", self._ask_to_shelve, SHELVE_TIP)
        heading = row(label("Active", bold=True), 1, self.acknowledge, self.shelve)
        active = Panel(column(heading, (self.active, 1), margins=(12, 8)))
        self.journal = JournalPanel(window)

        self.shelved = SituationTable({"Situation": 115, "Until": 85, "Reason": 0}, TIPS, "Shelved")
        self.unshelve = button("Unshelve", self._unshelve, "If its condition stands, it is announced afresh")
        heading = row(label("Shelved", bold=True), 1, self.unshelve)
        shelved = Panel(column(heading, (self.shelved, 1), margins=(12, 8)))

        self.phase, self.off, self.sound = label(bold=True), paragraph(role="muted"), paragraph()
        self.tests = {
            priority: button(f"Test {priority.name.lower()}", partial(self._test, priority), "Play its sound once")
            for priority in PATTERNS
        }
        sounds = row(label("Sound", bold=True), 1, *self.tests.values())
        rest = Panel(column(self.phase, self.off, rule(), sounds, self.sound, spacing=8, margins=(12, 10)))
        side = QWidget()
        side.setLayout(column((shelved, 1), rest))
        side.setFixedWidth(370)
        self.setLayout(row((column((active, 4), (self.journal, 5)), 1), side, spacing=6))

    def refresh(self) -> None:
        scene, horn = self._window.scene, self._window.horn
        self.active.show_rows({a.alarm.situation: _alert_row(a, scene) for a in scene.alarms.alerts} if scene else {})
        self.shelved.show_rows({s.situation: _shelf_row(s, scene) for s in scene.alarms.shelved} if scene else {})
        self.active.say_when_empty(alert_wording.no_alerts(scene) if scene else "Nothing is being watched")
        self.shelved.say_when_empty("Nothing is shelved" if scene else "")
        alert = scene.alarms.alert_about(self.active.chosen) if scene else None
        self.acknowledge.setEnabled(alert is not None and not alert.acknowledged)
        self.shelve.setEnabled(alert is not None and alert.name not in NEVER_SHELVED)
        self.unshelve.setEnabled(self.shelved.chosen is not None)
        self.phase.setText(f"Phase: {scene.operation.phase}" if scene else "No phase")
        self.off.setText(alert_wording.off_in(scene.operation.phase) if scene else "Nothing is being watched")
        self.sound.setText(alert_wording.sound_state(horn))
        if self.sound.font().bold() != horn.unavailable:
            self.sound.setFont(font(13, BOLD) if horn.unavailable else font(13))
        for test in self.tests.values():
            test.setEnabled(horn.sounding is None)
        self.journal.refresh()

    def _test(self, priority: Priority) -> None:
        self._window.horn.test(priority)

    def _acknowledge(self) -> None:
        if situation := self.active.chosen:
            self._window.act(Action.ACKNOWLEDGE, situation)

    def _unshelve(self) -> None:
        if situation := self.shelved.chosen:
            self._window.act(Action.UNSHELVE, situation)

    def _ask_to_shelve(self) -> None:
        if (scene := self._window.scene) and (alert := scene.alarms.alert_about(self.active.chosen)):
            ShelveDialog(self._window, alert, scene.snapshot.site.alarms.longest_shelf_s).show()


def _alert_row(alert: Alert, scene: Scene) -> list[Cell]:
    return [
        Cell(alert.priority.name.title(), alert_symbol(alert)),
        Cell(alert_wording.alert_state(alert).capitalize()),
        Cell(scene.moment(alert.since_s)),
        Cell(". ".join([alert_wording.alert_headline(alert, scene.snapshot), *alert_wording.causes(alert, scene)])),
        Cell(alert_wording.advice(alert, scene)),
    ]


def _shelf_row(shelf: Shelf, scene: Scene) -> list[Cell]:
    symbol = symbol_of(ALARMS[shelf.standing].priority) if shelf.standing else None
    situation = f"{shelf.situation.capitalize()}\n{'(active)' if shelf.standing else '(clear)'}"
    return [Cell(situation, symbol), Cell(scene.moment(shelf.until_s)), Cell(shelf.reason)]
