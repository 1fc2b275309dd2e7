"""Dialogs that leave the alarms in reach: none is modal."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QPushButton, QWidget

from console.views.typed_numbers import read_number, show_number
from console.views.widgets import button, column, label, paragraph, row
from engine.errors import InputError

TITLE_BAR = 36  # pixels, at most


def keep_off_banner(shown: QWidget) -> None:
    """Move it down, and shorten it if need be: a window stays above its parent, and would hide the alarm there."""
    parent = shown.parentWidget()
    while parent and parent.parentWidget():
        parent = parent.parentWidget()
    if parent is None or (banner := parent.findChild(QWidget, "banner")) is None:
        return
    place, top = shown.geometry(), banner.mapToGlobal(banner.rect().bottomLeft()).y() + TITLE_BAR
    room = parent.screen().availableGeometry().bottom() - top
    if place.top() < top and room >= shown.minimumSizeHint().height():
        shown.setGeometry(place.left(), top, place.width(), min(place.height(), room))


class NumberEdit(QLineEdit):
    def __init__(self, name: str, tip: str, value: float | None = None, if_empty: str = "") -> None:
        super().__init__(show_number(value))
        self.setAccessibleName(name)
        self.setToolTip(tip)
        self.setPlaceholderText(if_empty)
        self.setFixedWidth(96)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)

    def value(self, low: float, high: float, unit: str = " m") -> float:
        number = read_number(self.text(), whole=False)
        if isinstance(number, str) or not low <= number <= high:
            raise InputError(f"{self.accessibleName()} must be a number from {low:g} to {high:g}{unit}")
        return number


class Dialog(QDialog):
    """`then` is called on the main button. If it raises an `InputError`, the dialog shows that and stays."""

    def __init__(self, parent: QWidget, title: str, body: QLayout, yes: str, then: Callable[[], object]) -> None:
        super().__init__(parent)
        self._then = then
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fault, self.yes, self.no = paragraph(bold=True), button(yes, self._agree), button("Cancel", self.reject)
        self.fault.hide()
        heading = label(title, 17, bold=True)
        heading.setMinimumWidth(420)
        parts = heading, body, self.fault, row(1, self.no, self.yes)
        layout = column(*parts, spacing=12, margins=(20, 16))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
        self.setLayout(layout)
        for each in self.findChildren(QPushButton):  # Enter in a field must not press one
            each.setAutoDefault(False)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            keep_off_banner(self)

    def _agree(self) -> None:
        try:
            self._then()
        except InputError as error:
            self.fault.setText(str(error))
            self.fault.show()
            return
        self.accept()


def question(parent: QWidget, title: str, text: str, yes: str, then: Callable[[], object]) -> Dialog:
    dialog = Dialog(parent, title, column(paragraph(text)), yes, then)
    dialog.no.setFocus()
    return dialog


def tell(parent: QWidget, title: str, text: str) -> None:
    dialog = question(parent, title, text, "Close", lambda: None)
    dialog.no.hide()
    dialog.show()
