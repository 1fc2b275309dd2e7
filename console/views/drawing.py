"""What the drawings of the hulls are painted with."""

from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget
from shiboken6 import VoidPtr

from console.theme import font, mixed, palette
from console.views.widgets import BOLD
from engine.catalogue import Priority
from engine.samples import Array
from engine.snapshot import Snapshot

_UNCLIPPED = int(Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine)
LEFT, RIGHT, CENTRE = (
    int(Qt.AlignmentFlag.AlignVCenter | across)
    for across in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter)
)
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


_mixed = cache(mixed)


def blend(front: str, back: str, share: float) -> QColor:
    """As `mixed`, in steps of 5%, and remembered: a frame needs dozens."""
    return _mixed(front, back, round(20 * share) / 20)


def polygon(x: Array, y: Array) -> QPolygonF:
    """Filled in place: a Python call for each point would take most of a frame."""
    points = QPolygonF()
    points.resize(len(x))
    if len(x):
        memory = np.frombuffer(VoidPtr(points.data(), 16 * len(x), True))  # type: ignore[arg-type,call-arg,call-overload]
        memory[::2], memory[1::2] = x, y
    return points


def blank_picture(widget: QWidget, old: QPixmap) -> QPixmap:
    """Of its size, in the panels' colour. The `old` one is used again if it fits, as new memory is slow."""
    size = widget.size() * widget.devicePixelRatio()
    picture = old if old.size() == size else QPixmap(size)
    picture.setDevicePixelRatio(widget.devicePixelRatio())
    picture.fill(QColor(palette().panel))
    return picture


@cache
def _font(pixels: int, bold: bool) -> QFont:
    return font(pixels, BOLD) if bold else font(pixels)


def write(
    painter: QPainter,
    frame: QRectF,
    text: str,
    colour: str,
    pixels: int = 12,
    bold: bool = False,
    align: int = CENTRE,
    past: Priority | None = None,
) -> None:
    """A figure that is `past` its limit is set on that alarm's colour."""
    painter.setFont(_font(pixels, bold or past is not None))
    if past is not None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette().of(past)))
        frame = frame.adjusted(0, 0, -2, 0) if align == RIGHT else frame
        painter.drawRoundedRect(
            QFontMetricsF(painter.font()).boundingRect(frame, align, text).adjusted(-3, 0, 3, 0), 3, 3
        )
    elif len(text) * pixels > 1.4 * frame.width():
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(frame.width()))
    painter.setPen(QColor(colour if past is None else palette().on(past)))
    painter.drawText(frame, align | _UNCLIPPED, text)


class Drawing(QWidget):
    """Shapes are complex points in metres; `_origin` and `_scale` take them to pixels, with up as up."""

    def __init__(self) -> None:
        super().__init__()
        self._snapshot: Snapshot | None = None
        self._origin, self._scale = 0j, 1.0
        self.setMinimumHeight(60)

    def refresh(self, snapshot: Snapshot | None) -> None:
        self._snapshot = snapshot
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._snapshot is None or self._snapshot.nearest_corner is None:
                write(painter, QRectF(self.rect()), "Position unknown", palette().muted, 13)
            else:
                self._draw(painter, self._snapshot)

    def _draw(self, painter: QPainter, snapshot: Snapshot) -> None:
        raise NotImplementedError

    def _point(self, point: complex) -> QPointF:
        return QPointF(self._origin.real + self._scale * point.real, self._origin.imag - self._scale * point.imag)

    def _box(self, corner: complex, opposite: complex) -> QRectF:
        return QRectF(self._point(corner), self._point(opposite)).normalized()

    def _polygon(self, points: Array) -> QPolygonF:
        pixels = self._origin + self._scale * np.conj(points)
        return polygon(pixels.real, pixels.imag)

    def _hull(self, painter: QPainter, points: Array) -> None:
        painter.setPen(QPen(QColor(palette().muted), 1))
        painter.setBrush(QColor(palette().raised))
        painter.drawPolygon(self._polygon(points))

    def _forecast_outline(self, painter: QPainter, points: Array) -> None:
        self._outline_pen(painter, palette().instrument, 1, DASHED)
        painter.drawPolygon(self._polygon(points))

    @staticmethod
    def _outline_pen(painter: QPainter, colour: str | QColor, width: float = 1, style: Qt.PenStyle = SOLID) -> None:
        painter.setPen(QPen(QColor(colour), width, style))
        painter.setBrush(Qt.BrushStyle.NoBrush)

    def _line(
        self, painter: QPainter, ends: Array, colour: str | QColor, width: float = 1, style: Qt.PenStyle = SOLID
    ) -> None:
        painter.setPen(QPen(QColor(colour), width, style))
        painter.drawLine(self._point(ends[0]), self._point(ends[1]))

    def _text(
        self,
        painter: QPainter,
        centre: QPointF,
        text: str,
        colour: str,
        pixels: int = 12,
        bold: bool = False,
        past: Priority | None = None,
    ) -> None:
        write(painter, QRectF(centre.x() - 70, centre.y() - 9, 140, 18), text, colour, pixels, bold, past=past)
