"""The site at rest, to scale, with the part that is being edited picked out."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from console.theme import font, mixed, palette
from console.views.site_editor import shapes
from console.views.site_editor.shapes import Shape
from console.views.widgets import Elided, Panel, column, label, row, rule
from engine.site import Site
from engine.site.base import KeyPath

MARKS = {"centre": "+", "sensor": "■", "antenna": "△"}
MARGIN, FOOT = 10, 22  # pixels; the foot holds the scale bar


class SiteDrawing(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plan, self.section = _View(shapes.plan), _View(shapes.section)
        self._state = Elided("", 12, "accent", bold=True, right=True)
        legend = f"{MARKS['centre']} centre of gravity     {MARKS['sensor']} sensor     {MARKS['antenna']} antenna"
        self.setLayout(
            column(
                row(label("From above, bow to the right", 12, "muted", bold=True), (self._state, 1)),
                (self.plan, 1),
                rule(),
                label("From astern", 12, "muted", bold=True),
                (self.section, 1),
                label(legend, 12, "muted"),
                margins=(12, 10),
            )
        )
        self._carrier = 0

    def follow(self, site: Site, path: KeyPath, is_current: bool) -> None:
        """A feed is shown by its sensor, and the carrier is the one last looked at."""
        self._state.setText("" if is_current else "As last valid")
        index = path[1] if len(path) > 1 and isinstance(path[1], int) else None
        if index is not None and path[0] == "carriers":
            self._carrier = index
        self._carrier = min(self._carrier, len(site.carriers) - 1)
        if index is not None and path[0] == "feeds" and index < len(site.feeds):
            feed = site.feeds[index]
            on_flng = feed.vessel == "flng"
            names = [sensor.name for sensor in (site.flng if on_flng else site.carriers[self._carrier]).sensors]
            if feed.vessel and feed.sensor in names:
                path = (*(("flng",) if on_flng else ("carriers", self._carrier)), "sensors", names.index(feed.sensor))
        for view in (self.plan, self.section):
            view.follow(site, self._carrier, path)


class _View(QWidget):
    def __init__(self, make: Callable[[Site, int], list[Shape]]) -> None:
        super().__init__()
        self._make = make
        self.shapes: list[Shape] = []
        self.picked: list[Shape] = []
        self.setMinimumHeight(100)
        self.setToolTip("The site at rest, to the scale of the bar. The part that is being edited is picked out")

    def follow(self, site: Site, carrier: int, path: KeyPath) -> None:
        self.shapes = self._make(site, carrier)
        key = shapes.chosen(self.shapes, path)
        self.picked = [shape for shape in self.shapes if key in shape.keys]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.shapes:
            return
        points = np.concatenate([shape.points for shape in self.shapes])
        low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
        room = complex(self.width() - 2 * MARGIN, self.height() - 2 * MARGIN - FOOT)
        scale = max(min(room.real / (high - low).real, room.imag / (high - low).imag), 1e-3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(12))
            for shape in sorted(self.shapes, key=lambda shape: (shape.look != "hull", shape in self.picked)):
                pixels = scale * np.conj(shape.points - (low + high) / 2) + room / 2 + complex(MARGIN, MARGIN)
                outline = QPolygonF([QPointF(pixel.real, pixel.imag) for pixel in pixels])
                _draw(painter, shape, outline, shape in self.picked)
            self._scale_bar(painter, scale)

    def _scale_bar(self, painter: QPainter, scale: float) -> None:
        most = self.width() / 4 / scale
        metres = max(step * 10 ** math.floor(math.log10(most / step)) for step in (1, 2, 5))
        y, end = self.height() - 8, MARGIN + metres * scale
        painter.setPen(QPen(QColor(palette().muted), 1))
        painter.drawPolyline([QPointF(MARGIN, y - 4), QPointF(MARGIN, y), QPointF(end, y), QPointF(end, y - 4)])
        painter.drawText(QPointF(end + 6, y + 2), f"{metres:g} m")


def _draw(painter: QPainter, shape: Shape, outline: QPolygonF, is_picked: bool) -> None:
    colours = palette()
    colour = QColor(colours.instrument if is_picked else colours.text if shape.look in MARKS else colours.muted)
    width = (2 if shape.look == "bar" else 1) + is_picked
    painter.setPen(QPen(colour, width, Qt.PenStyle.DashLine if shape.look == "dashed" else Qt.PenStyle.SolidLine))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    first = outline.first()
    if shape.look == "hull":
        painter.setBrush(mixed(colours.instrument, colours.raised, 0.18 * is_picked))
        painter.drawPolygon(outline)
    elif shape.look == "fender":
        box = outline.boundingRect()
        painter.setBrush(colour)
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    elif shape.look in MARKS or shape.text:
        text = MARKS.get(shape.look) or painter.fontMetrics().elidedText(shape.text, Qt.TextElideMode.ElideRight, 120)
        painter.drawText(QRectF(first.x() - 60, first.y() - 12, 120, 23), Qt.AlignmentFlag.AlignCenter, text)
        if is_picked:
            painter.drawEllipse(first, 9, 9)
    else:
        painter.drawPolyline(outline)
