"""A shape for each priority, so that colour never stands alone: triangle, circle, square."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget

from console.theme import font, palette
from console.views.widgets import BOLD
from engine.alarms.alerts import Alert
from engine.catalogue import Priority

SIZE = 34  # it is drawn in a square of this size, and scaled


class Symbol(NamedTuple):
    priority: Priority | None = None
    fill: str = ""
    ink: str = ""
    mark: str = ""  # a character, or "tick"


def symbol_of(priority: Priority, active: bool = True, acknowledged: bool = False) -> Symbol:
    """Hollow once it has cleared, and ticked once it is acknowledged."""
    colour, mark = palette().of(priority), "tick" if acknowledged else "!"
    return Symbol(priority, colour, palette().on(priority), mark) if active else Symbol(priority, "", colour, mark)


def alert_symbol(alert: Alert) -> Symbol:
    return symbol_of(alert.priority, alert.active, alert.acknowledged)


@lru_cache(maxsize=64)
def icon(symbol: Symbol) -> QIcon:
    picture = QPixmap(2 * SIZE, 2 * SIZE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        _paint(painter, symbol, picture.width())
    drawn = QIcon(picture)
    drawn.addPixmap(picture, QIcon.Mode.Selected)  # a selected row must not tint it
    return drawn


class AlertSymbol(QWidget):
    def __init__(self, size: int = SIZE) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self._symbol: Symbol | None = None

    def show_symbol(self, symbol: Symbol | None) -> None:
        if self._symbol != symbol:
            self._symbol = symbol
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._symbol is not None:
            with QPainter(self) as painter:
                _paint(painter, self._symbol, self.width())


def _paint(painter: QPainter, symbol: Symbol, size: int) -> None:
    priority, fill, ink, mark = symbol
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(size / SIZE, size / SIZE)
    painter.setPen(QPen(QColor(fill if priority and fill else ink), 2))
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    if priority is Priority.ALARM:
        painter.drawPolygon(QPolygonF([QPointF(17, 3), QPointF(32, 30), QPointF(2, 30)]))
    elif priority is Priority.CAUTION:
        painter.drawRoundedRect(QRectF(5, 5, 24, 24), 2, 2)
    else:
        painter.drawEllipse(QRectF(4, 4, 26, 26))
    painter.setPen(QPen(QColor(ink), 2.5))
    down = 4 if priority is Priority.ALARM else 0
    if mark == "tick":
        painter.drawPolyline(QPolygonF([QPointF(x, y + down) for x, y in ((12, 17), (16, 21), (22, 13))]))
    else:
        painter.setFont(font(17, BOLD))
        painter.drawText(QRectF(0, 2 * down, SIZE, SIZE - 2 * down), Qt.AlignmentFlag.AlignCenter, mark)
