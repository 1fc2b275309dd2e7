"""One widget for each kind of value. None is a value left empty."""

import tomllib
from collections.abc import Callable, Sequence
from typing import Any

import tomlkit
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from console.theme import font
from console.views.site_editor import words
from console.views.typed_numbers import read_number, read_numbers, show_number
from console.views.widgets import Item, label, row
from engine.site.keys import Key, Kind

MAX_CHARACTERS = 2000


class Input(QWidget):
    edited = Signal(object)
    is_narrow = True  # its help fits beside it

    def show_value(self, value: Any) -> None:
        raise NotImplementedError

    def set_locked(self, locked: bool) -> None:
        self.setEnabled(not locked)


class Typed(Input):
    """One box, or one for each number of a point or range."""

    def __init__(self, key: Key, placeholder: str = "") -> None:
        super().__init__()
        self._key = key
        self._is_split = key.kind is Kind.NUMBERS and key.count is not None
        self.is_narrow = key.kind is Kind.NUMBER
        captions = words.parts(key) if self._is_split else ("",)
        self.boxes = [QLineEdit() for _ in captions]
        is_short = self.is_narrow or self._is_split
        items: list[Item] = []
        for caption, box, default in zip(captions, self.boxes, self._texts(key.default), strict=True):
            box.setFont(font(13))
            box.setToolTip(key.description or words.title(key))
            box.setMaxLength(MAX_CHARACTERS)
            box.setAccessibleName(f"{words.title(key)} {caption}".strip())
            box.setPlaceholderText(placeholder or default or ("" if key.required else "none"))
            box.textEdited.connect(lambda: self.edited.emit(self._value()))
            box.editingFinished.connect(self._tidy)
            if is_short:
                box.setFixedWidth(62 if self._is_split else 84)
                box.setAlignment(Qt.AlignmentFlag.AlignRight)
            items += [label(caption, 12, "muted"), box] if caption else [box]
        if unit := words.unit(key):
            items.append(label(unit, 13, "muted"))
        self.setLayout(row(*items, *([1] if is_short else []), spacing=6))
        self.setFocusProxy(self.boxes[0])

    def show_value(self, value: Any) -> None:
        if value != self._value():  # else it stays as it is being typed
            self._write(value)

    def set_locked(self, locked: bool) -> None:
        for box in self.boxes:
            box.setReadOnly(locked)

    def _tidy(self) -> None:
        """Show how it was understood."""
        self._write(self._value())

    def _write(self, value: Any) -> None:
        for box, text in zip(self.boxes, self._texts(value), strict=True):
            if box.text() != text:
                box.setText(text)
                box.setCursorPosition(0)

    def _texts(self, value: Any) -> list[str]:
        if value is None:
            return [""] * len(self.boxes)
        if self._is_split:
            return [show_number(number) for number in value]
        if self._key.kind is Kind.OTHER and not isinstance(value, str):
            holder = tomlkit.array()
            holder.append(value)
            return [holder.as_string()[1:-1] if value else ""]
        return [";  ".join(map(show_number, value)) if isinstance(value, list) else show_number(value)]

    def _value(self) -> Any:
        key, texts = self._key, [box.text().strip() for box in self.boxes]
        if not any(texts):
            return None
        if self._is_split:
            return [read_number(text, key.whole) for text in texts]
        readers: dict[Kind, Callable[[str], Any]] = {
            Kind.NUMBER: lambda text: read_number(text, key.whole),
            Kind.NUMBERS: lambda text: read_numbers(text, key.whole),
            Kind.TEXTS: lambda text: [part.strip() for part in text.replace(",", ";").split(";")],
            Kind.OTHER: _read_toml,
        }
        return readers.get(key.kind, str)(texts[0])


def _read_toml(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return text


class _StillCombo(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the form must change nothing."""
        event.ignore()


class Chosen(Input):
    def __init__(self, key: Key, options: Callable[[], Sequence[Any]]) -> None:
        super().__init__()
        self._key, self._options = key, options
        self._values: list[Any] = []
        self.box = _StillCombo()
        self.box.setFont(font(13))
        self.box.setFixedWidth(200)
        self.box.setAccessibleName(words.title(key))
        self.box.activated.connect(lambda index: self.edited.emit(self._values[index]))
        self.setLayout(row(self.box, 1))
        self.setFocusProxy(self.box)

    def show_value(self, value: Any) -> None:
        key = self._key
        value = key.default if value is None else value
        may_be_empty = value is None or (key.default is None and not key.required)
        values = list(dict.fromkeys([*([None] if may_be_empty else []), *self._options(), value]))
        if values != self._values:
            self._values, empty = values, "Choose…" if key.required else "None"
            shown = words.choice if key.choices else str
            self.box.clear()
            self.box.addItems([empty if option is None else shown(option) for option in values])
        self.box.setCurrentIndex(values.index(value))


class Ticked(Input):
    """Any number of a few choices."""

    is_narrow = False

    def __init__(self, key: Key) -> None:
        super().__init__()
        self.boxes = {option: QCheckBox(words.choice(option)) for option in key.choices}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 2)
        for place, box in enumerate(self.boxes.values()):
            box.setFont(font(13))
            box.clicked.connect(self._tell)
            grid.addWidget(box, *divmod(place, 5))
        grid.setColumnStretch(5, 1)

    def show_value(self, value: Any) -> None:
        for option, box in self.boxes.items():
            box.setChecked(option in (value or ()))

    def _tell(self) -> None:
        self.edited.emit([option for option, box in self.boxes.items() if box.isChecked()] or None)


class Switch(Input):
    """A yes or no, or whether an optional table is there."""

    def __init__(self, key: Key) -> None:
        super().__init__()
        self._key = key
        self.box = QCheckBox("In use" if key.kind is Kind.TABLE else "On")
        self.box.setFont(font(13))
        self.box.setAccessibleName(words.title(key))
        off, on = (None, {}) if key.kind is Kind.TABLE else (False, True)
        self.box.clicked.connect(lambda: self.edited.emit(on if self.box.isChecked() else off))
        self.setLayout(row(self.box, 1))
        self.setFocusProxy(self.box)

    def show_value(self, value: Any) -> None:
        self.box.setChecked((self._key.default if value is None else value) not in (None, False))
