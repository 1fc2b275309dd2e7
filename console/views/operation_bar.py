"""In a live watch, in place of pause and seek: the phase, and what else the operator says of the operation."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from console.views.widgets import Segments, button, row, rule
from engine.catalogue import Phase
from engine.site.operation import Operation

if TYPE_CHECKING:
    from console.live_commands import LiveCommands


class OperationBar(QWidget):
    def __init__(self, commands: "LiveCommands") -> None:
        super().__init__()
        titles = {phase: phase.capitalize() for phase in Phase}
        self.phase = Segments("", titles, commands.choose_phase, "The phase decides which alarms are on")
        self.new = button("New…", commands.new_operation, "End this operation, and start the next carrier's")
        self.amend = button("", commands.amend_operation, "The carrier, the drafts, and what is out of service")
        self.align = button("Align…", commands.align, "Make the computed gap agree with measured distances")
        self.setLayout(row(self.phase, rule(True), self.new, self.amend, self.align, 1, spacing=6))

    def refresh(self, operation: Operation | None) -> None:
        self.setEnabled(operation is not None)
        if operation is not None:
            self.phase.show_choice(operation.phase)
        self.amend.setText("Drafts…" if operation is None or operation.confirmed else "Confirm…")
        self.align.setEnabled(operation is not None and operation.alongside)
