"""A question in the form's place. It is no dialog, which would keep the operator from the alarms."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from console.theme import font
from console.views.widgets import button, column, paragraph, row


class Question(QWidget):
    answered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._then: Callable[[], object] | None = None
        self.heading, self.text = paragraph("", 17, bold=True), paragraph()
        self.lines = QPlainTextEdit()
        self.lines.setReadOnly(True)
        self.lines.setFont(font(13))
        self.yes, self.no = button("", lambda: self._answer(True)), button("Cancel", lambda: self._answer(False))
        items = self.heading, self.text, (self.lines, 100), row(self.yes, self.no, 1), 1
        self.setLayout(column(*items, spacing=12, margins=(16, 12)))

    @property
    def is_open(self) -> bool:
        return self._then is not None

    def ask(self, heading: str, text: str, yes: str, then: Callable[[], object], lines: Sequence[str] = ()) -> None:
        self._then = then
        self.heading.setText(heading)
        self.text.setText(text)
        self.yes.setText(yes)
        self.lines.setPlainText("\n".join(lines))
        self.lines.setVisible(bool(lines))

    def withdraw(self) -> None:
        self._then = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._answer(False)
        else:
            super().keyPressEvent(event)

    def _answer(self, agreed: bool) -> None:
        then, self._then = self._then, None
        self.answered.emit()
        if agreed and then:
            then()
