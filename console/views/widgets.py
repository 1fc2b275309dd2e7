"""Small parts that the views share."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QFrame, QLabel, QLayout, QPushButton, QSizePolicy, QWidget

from console.theme import font, mixed, palette

T = TypeVar("T")
Item = QWidget | QLayout | int | tuple[QWidget | QLayout, int]
BOLD = QFont.Weight.DemiBold


def label(text: str = "", pixels: int = 13, role: str = "", bold: bool = False, tip: str = "") -> QLabel:
    """Always plain text, so that a name from a file cannot become markup."""
    return _dress(QLabel(), text, pixels, role, bold, tip)


def paragraph(text: str = "", pixels: int = 13, role: str = "", bold: bool = False, tip: str = "") -> QLabel:
    """A label that wraps."""
    widget = label(text, pixels, role, bold, tip)
    widget.setWordWrap(True)
    widget.setMinimumWidth(40)
    return widget


def _dress(widget: QLabel, text: str, pixels: int, role: str, bold: bool, tip: str) -> QLabel:
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setFont(font(pixels, BOLD if bold else QFont.Weight.Normal))
    widget.setProperty("role", role)
    widget.setToolTip(tip)
    return widget


class Elided(QLabel):
    """A label that takes the room it is given: a changing or overlong text never moves the layout."""

    def __init__(
        self, text: str = "", pixels: int = 13, role: str = "", bold: bool = False, right: bool = False
    ) -> None:
        super().__init__()
        self._text = ""
        _dress(self, text, pixels, role, bold, "")
        self.setAlignment(
            Qt.AlignmentFlag.AlignVCenter | (Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        """A label's own would have the whole window laid out again."""
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def text(self) -> str:
        return self._text

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def _box(direction: QBoxLayout.Direction, *items: Item, spacing: int, margins: tuple[int, int]) -> QBoxLayout:
    """Items are widgets or layouts, perhaps with a stretch; a bare number is an empty stretch."""
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins, *margins)
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if isinstance(item, int):
            layout.addStretch(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*items: Item, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, *items, spacing=spacing, margins=margins)


def column(*items: Item, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, *items, spacing=spacing, margins=margins)


class Panel(QFrame):
    def __init__(self, layout: QLayout | None = None, role: str = "panel") -> None:
        super().__init__()
        self.setProperty("role", role)
        if layout is not None:
            self.setLayout(layout)


class Key(QWidget):
    """A legend's swatch: a line in one of the palette's colours, or a band."""

    def __init__(self, colour: str, share: float = 1.0, width: int = 2, dashed: bool = False) -> None:
        super().__init__()
        self._look = colour, share, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        self.setFixedSize(16, 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, share, width, style = self._look
        with QPainter(self) as painter:
            painter.setPen(QPen(mixed(getattr(palette(), colour), palette().panel, share), width, style))
            painter.drawLine(0, 6, 16, 6)


def rule(vertical: bool = False) -> QFrame:
    line = Panel(role="rule")
    if vertical:
        line.setFixedSize(1, 14)
    else:
        line.setFixedHeight(1)
    return line


def button(text: str, pressed: Callable[[], object], tip: str = "") -> QPushButton:
    """A click leaves the keyboard focus alone, so that Space goes on meaning pause."""
    widget = QPushButton(text)
    widget.setToolTip(tip)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: pressed())
    return widget


class Segments(QWidget, Generic[T]):
    """One of a few choices, all in view."""

    def __init__(self, title: str, options: Mapping[T, str], chosen: Callable[[T], object], tip: str = "") -> None:
        super().__init__()
        self.setToolTip(tip)
        self.buttons = {value: button(text, partial(chosen, value)) for value, text in options.items()}
        group = QButtonGroup(self)
        for widget in self.buttons.values():
            widget.setCheckable(True)
            widget.setProperty("role", "segment")
            widget.setFont(font(12))
            group.addButton(widget)
        heading = [label(title + " ", 12, "muted", bold=True)] if title else []
        self.setLayout(row(*heading, *self.buttons.values(), spacing=2))

    def show_choice(self, value: T) -> None:
        self.buttons[value].setChecked(True)
