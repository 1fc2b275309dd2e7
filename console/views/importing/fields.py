"""Inputs that each edit one key of the import choices."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSizePolicy, QWidget

from console.views.file_dialogs import ask_file
from console.views.typed_numbers import read_number, read_numbers, show_number
from console.views.widgets import Elided, button, row

Key = tuple[str, ...]


class Draft:
    """The choices as typed, which may not be valid yet."""

    def __init__(self, values: dict[str, Any], changed: Callable[[], object]) -> None:
        self.values, self.changed = values, changed

    def get(self, key: Key) -> Any:
        value: Any = self.values
        for part in key:
            value = (value or {}).get(part)
        return value

    def set(self, key: Key, value: object) -> None:
        table = self.values
        for part in key[:-1]:
            table = table.setdefault(part, {})
        if value is None or value is False:
            table.pop(key[-1], None)
        else:
            table[key[-1]] = value
        self.changed()


class Pick(QComboBox):
    """One of some options. That of None stands for no choice."""

    def __init__(
        self, draft: Draft, key: Key, name: str, options: Mapping[Any, str] | None = None, tip: str = ""
    ) -> None:
        super().__init__()
        self._draft, self._key = draft, key
        self._options: Mapping[Any, str] = {}
        self.setAccessibleName(name)
        self.setToolTip(tip)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(25)
        if options:  # those that wait for the file stay empty, and are then much quicker to lay out
            self.offer(options)
        self.activated.connect(lambda _: draft.set(key, self.currentData()))

    def offer(self, options: Mapping[Any, str]) -> None:
        chosen = self._draft.get(self._key)
        options = options if chosen in options else {**options, chosen: str(chosen)}
        if options != self._options:
            self._options = options
            self.clear()
            for value, text in options.items():
                self.addItem(text, value)
        self.setCurrentIndex(list(options).index(chosen))

    def sizeHint(self) -> QSize:
        """Whatever it holds."""
        return QSize(60, super().sizeHint().height())

    minimumSizeHint = sizeHint

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(600, self.view().sizeHintForColumn(0) + 30))
        super().showPopup()


class Number(QLineEdit):
    def __init__(
        self, draft: Draft, key: Key, name: str, if_empty: str = "", tip: str = "", many: bool = False
    ) -> None:
        value = draft.get(key)
        super().__init__("  ".join(map(show_number, value or ())) if many else show_number(value))
        self.setAccessibleName(name)
        self.setPlaceholderText(if_empty)
        self.setToolTip(tip)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedWidth(130 if many else 64)
        read = read_numbers if many else read_number
        self.textChanged.connect(lambda text: draft.set(key, read(text, False) if text.strip() else None))


class Tick(QCheckBox):
    def __init__(self, draft: Draft, key: Key, text: str, name: str, tip: str, value: object = True) -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setToolTip(tip)
        self.setChecked(draft.get(key) == value)
        self.toggled.connect(lambda is_on: draft.set(key, value if is_on else None))


class FileField(QWidget):
    def __init__(self, draft: Draft, key: Key, name: str, folder: Path, tip: str) -> None:
        super().__init__()
        self._draft, self._key, self._folder = draft, key, folder
        self._name, self._button = Elided(), button("", self._press, tip)
        self.setAccessibleName(name)
        self._button.setAccessibleName(name)
        self.setLayout(row((self._name, 1), self._button))
        self._show()

    def choose(self, path: Path | None) -> None:
        self._draft.set(self._key, path)
        self._show()

    def _show(self) -> None:
        path = self._draft.get(self._key)
        self._name.setText(path.name if path else "None")
        self._button.setText("Remove" if path else "Choose…")

    def _press(self) -> None:
        if self._draft.get(self._key):
            self.choose(None)
            return
        ask_file(self, self.accessibleName(), "", self.choose, start=self._folder)
