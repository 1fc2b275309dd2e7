"""One channel: the past, now, and the forecast with its band.

It paints for itself: thirteen of these are redrawn ten times a second, and a graphics scene costs far more.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from console import wording
from console.theme import palette
from console.views.drawing import DASHED, DOTTED, RIGHT, SOLID, blank_picture, blend, polygon, write
from console.views.scales import SteadyRange, drawable
from engine.forecast.protocol import AHEAD_S
from engine.samples import Array
from engine.snapshot import Path, Snapshot

# Now is at x = 0. Any span of the past is drawn over the same width, so the forecast never shrinks to a sliver.
PAST, AHEAD = 120.0, float(AHEAD_S[-1])


class Curve(NamedTuple):
    x: Array = np.empty(0)
    y: Array = np.empty(0)
    breaks: Sequence[int] = ()  # the points that follow a hole


NOTHING = Curve()


class Trend(QWidget):
    """The background and the axes' labels are kept as a picture until the range, the span or the size changes."""

    ahead = AHEAD  # how far the plot goes

    def __init__(self, large: bool) -> None:
        super().__init__()
        self._large = large
        self._range = SteadyRange(least_span=0.1, divisions=7 if large else 4)
        self._subject, self._span_s, self._horizon_s, self._stale = tuple[object, ...](), PAST, 0.0, False
        self.measured = self.forecast = self.faded = self.beside = self.band = NOTHING
        self._backdrop, self._backdrop_key = QPixmap(), tuple[object, ...]()
        self._box, self._grid, self._marks = QRectF(), list[QLineF](), list[QLineF]()
        self._x_scale = self._y_scale = self._x_zero = self._y_zero = 0.0
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(70)

    def show_channel(
        self, snapshot: Snapshot | None, beside: Snapshot | None, channel: str, horizon_s: float
    ) -> Path | None:
        """Returns the forecast that it drew with a band; that of `beside` is only a line."""
        self.update()
        other, path = (each.path(channel) if each else None for each in (beside, snapshot))
        self.beside = Curve(other.ahead_s, other.mean) if other else NOTHING
        self.measured = self.forecast = self.faded = self.band = NOTHING
        if snapshot is None:
            return None
        self.measured = self.past_curve(snapshot, *snapshot.past(channel))
        if path is not None:
            ahead_s, mean, split = path.ahead_s, path.mean, int(np.searchsorted(path.ahead_s, path.useful_s))
            self.forecast = Curve(ahead_s[:split], mean[:split])
            self.faded = Curve(ahead_s[max(split - 1, 0) :], mean[max(split - 1, 0) :])
            edges = mean + path.half_width, (mean - path.half_width)[::-1]
            self.band = Curve(np.concatenate([ahead_s, ahead_s[::-1]]), np.concatenate(edges))
        if (subject := (channel, snapshot.span_s, id(snapshot.history))) != self._subject:
            self._range.reset()
        self._subject, self._span_s, self._horizon_s = subject, snapshot.span_s, horizon_s
        self._stale = math.isnan(snapshot.present(channel))
        curves = self.measured.y, self.forecast.y, self.faded.y, self.beside.y
        extent = np.concatenate(
            [*curves, self.band.y.clip(*self._band_reach(snapshot)), self._always_in_view(snapshot)]
        )
        if len(extent):
            self._range.fit(extent.min(), extent.max(), snapshot.now_s)
        return path

    def past_curve(self, snapshot: Snapshot, time: Array, values: Array) -> Curve:
        pixel_s = snapshot.span_s * (PAST + self.ahead) / PAST / self.width()
        time, values, breaks = drawable(time, values, snapshot.now_s, pixel_s, snapshot.hole_s)
        return Curve(time * (PAST / snapshot.span_s), values, breaks.tolist())

    def _always_in_view(self, snapshot: Snapshot) -> list[float]:
        return []

    def _band_reach(self, snapshot: Snapshot) -> tuple[float, float]:
        """The band may widen the range this far, and then runs off the plot."""
        return -math.inf, math.inf

    def paintEvent(self, event: QPaintEvent) -> None:
        limits, colours = self._range, palette()
        shown = limits.low, limits.high, self._span_s, self._horizon_s, self._level()
        if (key := (self.size(), self.devicePixelRatio(), colours, shown)) != self._backdrop_key:
            self._backdrop_key = key
            self._lay_out()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            if limits.low > limits.high:
                return
            painter.setClipRect(self._box)
            if len(self.band.x):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(blend(colours.instrument, colours.panel, 0.2))
                painter.drawPolygon(self._polygon(self.band.x, self.band.y))
            painter.setPen(QPen(blend(colours.line, colours.panel, 0.5), 0))
            painter.drawLines(self._grid)
            painter.setPen(QPen(blend(colours.instrument, colours.panel, 0.55), 0, DOTTED))
            painter.drawLines(self._marks[1:])
            painter.setPen(QPen(QColor(colours.muted), 0))
            painter.drawLine(self._marks[0])
            self._draw_curves(painter)

    def _draw_curves(self, painter: QPainter) -> None:
        colours = palette()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter, self.faded, blend(colours.instrument, colours.panel, 0.5))
        self._draw(painter, self.beside, QColor(colours.text), style=DASHED)
        self._draw(painter, self.forecast, QColor(colours.instrument), 2 if self._large else 0)
        self._draw(painter, self.measured, blend(colours.text, colours.panel, 0.35 if self._stale else 1.0))

    def _draw(
        self, painter: QPainter, curve: Curve, colour: QColor, width: int = 0, style: Qt.PenStyle = SOLID
    ) -> None:
        if not len(curve.x):
            return
        painter.setPen(QPen(colour, width, style))
        for start, end in pairwise([0, *curve.breaks, len(curve.x)]):
            painter.drawPolyline(self._polygon(curve.x[start:end], curve.y[start:end]))

    def _point(self, x: float, y: float) -> QPointF:
        return QPointF(self._x_zero + self._x_scale * x, self._y_zero + self._y_scale * y)

    def _polygon(self, x: Array, y: Array) -> QPolygonF:
        return polygon(self._x_zero + self._x_scale * x, self._y_zero + self._y_scale * y)

    def _level(self) -> float | None:
        """Below this the plot is shaded."""
        return None

    def _lay_out(self) -> None:
        colours, limits, large = palette(), self._range, self._large
        self._backdrop = blank_picture(self, self._backdrop)
        if limits.low > limits.high:
            return
        left, right, bottom, pixels = (52, 22, 20, 12) if large else (38, 1, 17, 10)
        box = self._box = QRectF(self.rect()).adjusted(left, 6, -right, -bottom)
        margin = (limits.high - limits.low) * (0.02 if large else 0.06)  # room for a label at either limit
        self._x_scale = box.width() / (PAST + self.ahead)
        self._y_scale = -box.height() / (limits.high - limits.low + 2 * margin)
        self._x_zero = box.left() + PAST * self._x_scale
        self._y_zero = box.bottom() - (limits.low - margin) * self._y_scale

        marks = [mark for mark in ((8.0, 16.0, 32.0, 80.0) if large else (self._horizon_s,)) if mark <= self.ahead]
        heights = [self._point(0, level).y() for level in limits.ticks()]
        self._grid = [QLineF(box.left(), y, box.right(), y) for y in heights]
        self._marks = [QLineF(x, box.top(), x, box.bottom()) for x in (self._point(m, 0).x() for m in (0, *marks))]
        digits = max(0, -math.floor(math.log10(limits.step) + 1e-9))
        with QPainter(self._backdrop) as painter:
            future = QRectF(QPointF(self._x_zero, box.top()), box.bottomRight())
            painter.fillRect(future, blend(colours.instrument, colours.panel, 0.05))
            if (level := self._level()) is not None:
                painter.fillRect(
                    QRectF(self._point(-PAST, level), box.bottomRight()), blend(colours.text, colours.panel, 0.05)
                )
            for tick, y in zip(limits.ticks(), heights, strict=True):
                frame = QRectF(-20, y - 8, left + 16, 16)
                write(painter, frame, wording.number(tick, digits), colours.muted, pixels, align=RIGHT)
            for x, text in self._times(marks):
                write(
                    painter, QRectF(self._point(x, 0).x() - 50, box.bottom() + 3, 100, 15), text, colours.muted, pixels
                )

    def _times(self, marks: list[float]) -> list[tuple[float, str]]:
        parts = 5 if self._span_s in (300, 900) else 4
        before = range(1, parts) if self._large else (parts - 1,)
        past = [(-PAST * k / parts, "−" + wording.duration(self._span_s * k / parts)) for k in before]
        ahead = marks if self._large else [60.0] * (self._x_scale > 0.7)
        return [
            *past,
            (0, "now"),
            *((mark, f"+{mark:g}" + " s" * (mark > 30)) for mark in ahead),
        ]  # the nearest are close
