"""Start a live watch, and what the operator can then ask of it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from console.live_watch import LiveWatch
from console.views.dialogs import Dialog, question
from engine.catalogue import ALARMS, Phase
from engine.errors import InputError
from engine.live.session import Session
from engine.live.workstation import Commission

if TYPE_CHECKING:
    from console.window import MainWindow

UNSAVED_SITE = "The changes to the site that you have not saved will be lost."


class LiveCommands:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.dialog: Dialog | None = None

    @property
    def session(self) -> Session | None:
        watch = self._window.watch
        return watch.session if isinstance(watch, LiveWatch) else None

    def start(self, site_path: Path | None) -> None:
        try:
            if any(window.live.session for window in self._window.all_open):
                raise InputError("A live watch is running; stop it first")
            commission = Commission.load()
            is_its_own = commission is not None and site_path is not None and commission.site == site_path.resolve()
            self.watch(Session(site_path, commission.recordings if commission and is_its_own else None))
        except InputError as error:
            self._window.show_notice(str(error))

    def watch(self, session: Session) -> None:
        self._window.opener.cancel()
        self._window.set_watch(LiveWatch(session))
        self._window.show_notice()

    def _show(self, dialog: Dialog) -> None:
        """One at a time."""
        if self.dialog is not None:
            self.dialog.reject()
        self.dialog = dialog
        dialog.finished.connect(lambda: setattr(self, "dialog", None))
        dialog.show()

    def choose_phase(self, phase: Phase) -> None:
        """No alarm is switched off unasked."""
        if (session := self.session) is None or session.visit is None:
            return
        now = session.visit.setting.operation.phase
        off = [alarm for alarm in ALARMS.values() if now in alarm.phases and phase not in alarm.phases]
        still_on = {alarm.situation for alarm in ALARMS.values() if phase in alarm.phases}
        names = dict.fromkeys(a.title if a.situation in still_on else f"All for the {a.situation}" for a in off)
        change = partial(session.amend, phase=phase)
        if off:
            text = "These alarms will be switched off:\n" + "".join(f"\n  •  {name}" for name in names)
            self._show(question(self._window, f"Change to “{phase}”?", text, "Change the phase", change))
        else:
            change()

    def new_operation(self) -> None:
        self._operation(is_new=True)

    def amend_operation(self) -> None:
        self._operation(is_new=False)

    def _operation(self, is_new: bool) -> None:
        from console.views.operation_dialog import OperationDialog

        if (session := self.session) is not None and session.visit is not None:
            self._show(OperationDialog(self._window, session, session.visit.setting.operation, is_new))

    def align(self) -> None:
        if (session := self.session) is not None and (visit := session.visit) and visit.setting.operation.alongside:
            from console.views.alignment_dialog import AlignmentDialog

            self._show(AlignmentDialog(self._window, session, visit))

    def apply_site(self, text: str, path: Path | None) -> str:
        """After the editor has saved a site. Returns a line to show."""
        if (session := self.session) is None:
            return self._window.use_site(path)
        try:
            session.change_site(text, path)
        except InputError as error:
            return f"But {error}."
        return "It is in force."

    def commission(self) -> None:
        """Make this workstation open on the live site, or no longer."""
        session = self.session
        try:
            if session is None or session.site_path is None:
                raise InputError("First start a live watch on a site file of your own")
            Commission(site=session.site_path.resolve(), recordings=session.recordings).save()
            self._window.show_notice(f"Gapwatch will open on {session.site.name}, live")
        except InputError as error:
            self._window.show_notice(str(error))

    def end_commission(self) -> None:
        Commission.end()
        self._window.show_notice("Gapwatch will open on the simulated offloading")

    def ask_to_stop(self, then_close: bool) -> None:
        if (session := self.session) is not None:
            text = "Nothing will be watched or recorded, and no alarm will sound. The next start resumes the operation."
            if session.visit is not None and "recording_failed" in session.visit.shown:
                text += "\n\nThe recording cannot be written. What is being held for it will be lost."
            if then_close and self._window.would_lose_edits:
                text += f"\n\n{UNSAVED_SITE}"
            then = self._window.shut if then_close else partial(self._window.set_watch, None)
            self._show(question(self._window, "Stop the live watch?", text, "Stop the watch", then))
