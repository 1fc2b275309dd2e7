"""Dialogs that leave the alarms in reach: none is modal."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLabel, QLayout, QLineEdit, QWidget

from console.views.site_editor.numbers import read_number, show_number
from console.views.widgets import button, column, label, row
from engine.errors import InputError


def paragraph(text: str = "", role: str = "", bold: bool = False) -> QLabel:
    widget = label(text, 13, role, bold)
    widget.setWordWrap(True)
    return widget


class NumberEdit(QLineEdit):
    def __init__(self, name: str, value: float | None = None, if_empty: str = "") -> None:
        super().__init__(show_number(value))
        self.setAccessibleName(name)
        self.setPlaceholderText(if_empty)
        self.setFixedWidth(96)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)

    def value(self, low: float, high: float) -> float:
        number = read_number(self.text(), whole=False)
        if isinstance(number, str) or not low <= number <= high:
            raise InputError(f"{self.accessibleName()} must be a number from {low:g} to {high:g} m")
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
        for widget in (self.yes, self.no):  # Enter in a field must not end the dialog
            widget.setAutoDefault(False)
        heading = label(title, 17, bold=True)
        heading.setMinimumWidth(420)
        parts = heading, body, self.fault, row(1, self.no, self.yes)
        layout = column(*parts, spacing=12, margins=(20, 16))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
        self.setLayout(layout)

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


def ask_file(window: QWidget, title: str, kinds: str, save_suffix: str = "", folder: Path | None = None) -> Path | None:
    """Qt's own dialog: the system's would ignore the night palette."""
    dialog = QFileDialog(window, title, str(folder or ""), f"{kinds};;All files (*)")
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
    dialog.setDefaultSuffix(save_suffix)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave if save_suffix else QFileDialog.AcceptMode.AcceptOpen)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile if save_suffix else QFileDialog.FileMode.ExistingFile)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def ask_record(window: QWidget) -> Path | None:
    return ask_file(window, "Open record", "Tables, logs and recordings (*)")


def tell(parent: QWidget, title: str, text: str) -> None:
    dialog = question(parent, title, text, "Close", lambda: None)
    dialog.no.hide()
    dialog.show()
