"""Ask why, and for how long, a situation is to be shelved."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QLineEdit

from console import alert_wording, wording
from console.views.dialogs import Dialog
from console.views.figures import chooser
from console.views.widgets import column, label, row
from engine.alarms.alerts import Alert
from engine.alarms.annunciator import STAGES, shelf_covers
from engine.alarms.deeds import Action
from engine.catalogue import ALARMS
from engine.errors import InputError

if TYPE_CHECKING:
    from console.window import MainWindow

DURATIONS_S = (300.0, 900.0, 1800.0, 3600.0, 7200.0, 14400.0, 28800.0)
LONGEST_REASON = 200


class ShelveDialog(Dialog):
    def __init__(self, window: "MainWindow", alert: Alert, longest_s: float) -> None:
        situation = alert.alarm.situation
        covered = shelf_covers(situation, alert.name)
        durations_s = [*(seconds for seconds in DURATIONS_S if seconds < longest_s), longest_s]
        reason = QLineEdit(placeholderText="It goes in the journal", maxLength=LONGEST_REASON)
        duration = chooser([wording.duration(seconds) for seconds in durations_s])
        duration.setCurrentIndex(min(1, len(durations_s) - 1))

        form = QFormLayout(verticalSpacing=10, horizontalSpacing=14)
        still = [name for name in STAGES[situation] if name not in covered]
        for heading, names in (("Hides", covered), ("Still sounds", still)):
            if names:
                form.addRow(label(heading, role="muted"), label("\n".join(ALARMS[name].title for name in names)))
        form.addRow(label("Reason", role="muted"), reason)
        form.addRow(label("For", role="muted"), row(duration, 1))
        after = label("Whatever still stands when the time is up is announced afresh.", 12, "muted")
        super().__init__(window, f"Shelve: {situation}", column(form, after, spacing=12), "Shelve", self._shelve)

        self._window, self._watch, self._situation, self._covered = window, window.watch, situation, covered
        self.reason, self.duration, self._durations_s = reason, duration, durations_s
        reason.returnPressed.connect(self.yes.click)
        reason.setFocus()

    def _shelve(self) -> None:
        """The watch has gone on behind the dialog."""
        window, reason = self._window, self.reason.text().strip()
        if window.watch is not self._watch or window.scene is None:
            raise InputError("The watch has changed meanwhile; nothing was shelved")
        alert = window.scene.alarms.alert_about(self._situation)
        if alert is not None and len(shelf_covers(self._situation, alert.name)) > len(self._covered):
            raise InputError(f"It has become worse meanwhile: {alert_wording.in_passing(alert.name)}")
        if not reason:
            raise InputError("Give a reason")
        window.act(Action.SHELVE, self._situation, reason, self._durations_s[self.duration.currentIndex()])
