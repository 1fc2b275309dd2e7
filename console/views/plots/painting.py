"""Draw a sheet: on the screen, in an image or as vectors."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap

from console import wording
from console.theme import Palette, font, mixed
from console.views.drawing import polygon
from console.views.plots.colours import colour_of
from console.views.plots.frames import LEFT, RIGHT, ROW_NAMES, TITLE, Frame, lay_out, names_are_turned, ticks
from console.views.plots.sheet import Colour, Series, Sheet, Span, Style
from console.views.widgets import BOLD
from engine.samples import Array

LEFT_SIDE, MIDDLE, RIGHT_SIDE = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
KEY_ROW, KEY_WIDTH = 18, 260
DENSE = 8  # pixels up and down for each one along
FILLS = {"bars": 0.9, "area": 0.45, "band": 0.3}  # the styles that are filled, and how strongly
FAR = 1e5  # pixels; Qt draws slowly and wrongly much beyond this


class SheetPainter:
    def __init__(self, painter: QPainter, colours: Palette, pixel_ratio: float = 1.0) -> None:
        self.painter, self.colours, self._pixel_ratio = painter, colours, pixel_ratio
        self._small, self._title = font(11), font(12, BOLD)

    def draw(self, sheet: Sheet, area: QRectF, zoom: Span | None) -> list[Frame]:
        if not sheet.plots:
            self.write(area, sheet.note, side=MIDDLE)
        frames = lay_out(sheet, area.adjusted(0, self._keys(sheet, area), 0, 0), zoom, self._pixel_ratio)
        for frame in frames:
            self.write(heading_box(frame), frame.plot.y.label, "text", bold=True)
            if frame.plot.cells is None:
                self._axes(frame)
                self._contents(frame)
            else:
                self._matrix(frame)
        return frames

    def write(
        self, box: QRectF, text: str, colour: Colour = "muted", side: Qt.AlignmentFlag = LEFT_SIDE, bold: bool = False
    ) -> float:
        """Cut to fit. Returns its width."""
        painter = self.painter
        painter.setFont(self._title if bold else self._small)
        painter.setPen(colour_of(colour, self.colours))
        metrics = painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, math.ceil(box.width()))
        painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, text)
        return metrics.horizontalAdvance(text)

    def width_of(self, text: str) -> float:
        self.painter.setFont(self._small)
        return self.painter.fontMetrics().horizontalAdvance(text)

    def _keys(self, sheet: Sheet, area: QRectF) -> float:
        """Returns the height that they take."""
        x, y = area.left() + LEFT, area.top()
        for name, colour, style in sheet.keys:
            if x + min(KEY_WIDTH, self.width_of(name)) + 24 > area.right():
                x, y = area.left() + LEFT, y + KEY_ROW
            if style in FILLS:
                self.painter.fillRect(QRectF(x + 3, y + 4, 12, 10), self._fill(colour, style))
            elif style == "ring":
                self._ring(QPointF(x + 9, y + 9), colour)
            elif style != "dots":
                self._line(np.array([x, x + 18]), np.full(2, y + 9), self._pen(colour, style, 2))
            if style in ("dots", "marked"):
                self._marks(np.array([x + 9]), np.array([y + 9]), colour, 3)
            x += 42 + self.write(QRectF(x + 24, y, KEY_WIDTH, KEY_ROW), name, "text")
        return y - area.top() + KEY_ROW * bool(sheet.keys)

    def _axes(self, frame: Frame) -> None:
        painter, box, plot = self.painter, frame.box, frame.plot
        grid = mixed(self.colours.line, self.colours.panel, 0.45)
        written_at = math.inf
        for place, text in ticks(plot.y, frame.y, min(box.height() / 16, 4 + box.height() / 60)):
            y = round(float(frame.up(place)))
            painter.fillRect(QRectF(box.left(), y, box.width(), 1), grid)
            if y <= written_at - 11:
                self.write(QRectF(box.left() - LEFT - 10, y - 8, LEFT + 5, 16), text, side=RIGHT_SIDE)
                written_at = y
        turned, written_to = names_are_turned(plot.x, box.width()), -math.inf
        for place, text in ticks(plot.x, frame.x, box.width() / 62):
            x = round(float(frame.across(place)))
            if not plot.x.names:
                painter.fillRect(QRectF(x, box.top(), 1, box.height()), grid)
            if frame.labelled and turned and x >= written_to:
                painter.save()
                painter.translate(x, box.bottom() + 4)
                painter.rotate(-50)
                self.write(QRectF(-72, -6, 70, 16), text, side=RIGHT_SIDE)
                painter.restore()
                written_to = x + 13
            elif (
                frame.labelled and not turned and written_to + 3 * len(text) <= x <= box.right() + RIGHT - 3 * len(text)
            ):
                written_to = x + self.write(QRectF(x - 100, box.bottom() + 1, 200, 16), text, side=MIDDLE) / 2
        painter.fillRect(QRectF(box.left(), round(box.bottom()), box.width(), 1), QColor(self.colours.line))
        if frame.labelled and not turned:
            self.write(QRectF(box.left(), box.bottom() + 15, box.width(), 16), plot.x.label, side=MIDDLE)

    def _contents(self, frame: Frame) -> None:
        painter, box = self.painter, frame.box
        painter.save()
        painter.setClipRect(box.adjusted(0, -1, 0, 1))
        for series, (x, y) in zip(frame.plot.series, frame.points, strict=True):
            self._series(frame, series, frame.across(x).clip(-FAR, FAR), frame.up(y).clip(-FAR, FAR))
        for name, level in frame.plot.levels:
            height = float(frame.up(frame.plot.y.place(level)))
            self._line(np.array([box.left(), box.right()]), np.full(2, height), self._pen("text", "dashed", 1))
            self.write(QRectF(box.left(), height, box.width() - 4, 16), name, "text", RIGHT_SIDE)
        if not any(np.isfinite(y).any() for _, y in frame.points):
            self.write(box, "Nothing known here", side=MIDDLE)
        painter.restore()

    def _series(self, frame: Frame, series: Series, x: Array, y: Array) -> None:
        known = np.isfinite(x) & np.isfinite(y)
        width = float(frame.across(frame.plot.x.place(series.width)) - frame.across(0.0))
        if series.style == "steps":
            edges = np.c_[x - width / 2, x + width / 2].ravel()
            self._line(edges, np.repeat(y, 2), self._pen(series.colour, "line", 1), smooth=False)
        elif series.style in FILLS:
            width = min(width, 44) if series.style == "bars" else max(width, 1)
            box, fill = frame.box, self._fill(series.colour, series.style)
            bottoms = np.full(len(x), box.bottom()) if series.low is None else frame.up(frame.plot.y.place(series.low))
            in_view = known & (x > box.left() - width) & (x < box.right() + width)
            for middle, top, bottom in np.c_[x, y, bottoms][in_view].tolist():
                self.painter.fillRect(QRectF(middle - width / 2, top, width, bottom - top), fill)
        elif series.style == "ring":
            for across, up in np.c_[x, y][known].tolist():
                self._ring(QPointF(across, up), series.colour)
                top = up + 3 if up < frame.box.center().y() else up - 19
                self.write(QRectF(across + 8, top, 120, 16), series.name, series.colour)
        elif series.style == "dots" and len(x) > 500:
            self.painter.setPen(self._pen(series.colour, "line", 2))
            self.painter.drawPoints(polygon(x[known], y[known]))
        elif series.style == "dots":
            self._marks(x[known], y[known], series.colour, 2)
        elif known.any():
            # Wide or antialiased pens are slow on a line that fills its pixels.
            is_dense = np.nansum(np.abs(np.diff(y))) > DENSE * frame.box.width()
            pen = self._pen(series.colour, series.style, 0 if is_dense else 1 if len(x) > 130 else 1.5)
            self.painter.setOpacity(0.8 if is_dense and len(frame.plot.series) > 1 else 1)
            self._line(x, y, pen, smooth=not is_dense)
            self.painter.setOpacity(1)
            if series.style == "marked":
                self._marks(x[known], y[known], series.colour, 3)

    def _matrix(self, frame: Frame) -> None:
        cells, box, (low, high) = frame.plot.cells, frame.box, frame.y
        assert cells is not None
        width, height = box.width() / cells.shape[1], min(box.height() / len(cells), 64)
        for (row, column), value in np.ndenumerate(cells.to_numpy(float)):
            cell = QRectF(box.left() + column * width, box.top() + row * height, width - 1, height - 1)
            share = 0.0 if math.isnan(value) else min(max((value - low) / (high - low), 0), 1)
            self.painter.fillRect(cell, mixed(self.colours.instrument, self.colours.panel, 0.06 + 0.46 * share))
            self.write(
                cell,
                wording.number(value, 0 if abs(value) >= 10 else 3 if width > 48 else 2 if width > 36 else 1),
                "text",
                MIDDLE,
            )
        for row, name in enumerate(cells.index if frame.first else ()):
            place = QRectF(box.left() - ROW_NAMES, box.top() + row * height, ROW_NAMES - 8, height)
            self.write(place, name, side=RIGHT_SIDE)
        for column, name in enumerate(cells.columns):
            for line, word in enumerate(name.split("\n")):
                place = QRectF(box.left() + column * width, box.top() + len(cells) * height + 14 * line, width, 16)
                self.write(place, word, side=MIDDLE)

    def _pen(self, colour: Colour, style: Style, width: float) -> QPen:
        dash = Qt.PenStyle.DashLine if style == "dashed" else Qt.PenStyle.SolidLine
        return QPen(colour_of(colour, self.colours), width, dash)

    def _fill(self, colour: Colour, style: Style) -> QColor:
        return mixed(colour_of(colour, self.colours).name(), self.colours.panel, FILLS[style])

    def _line(self, x: Array, y: Array, pen: QPen, smooth: bool = True) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
        path, known = QPainterPath(), np.isfinite(x) & np.isfinite(y)
        for start, end in np.flatnonzero(np.diff(known, prepend=False, append=False)).reshape(-1, 2).tolist():
            path.addPolygon(polygon(x[start:end], y[start:end]))
        if pen.widthF() == 1 and self._pixel_ratio > 1 and isinstance(self.painter.device(), QPixmap):
            pen.setWidth(0)  # on a dense screen, two hairlines are much quicker than one wide line
            self.painter.strokePath(path.translated(0, 1 / self._pixel_ratio), pen)
        self.painter.strokePath(path, pen)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _ring(self, centre: QPointF, colour: Colour) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.painter.setPen(self._pen(colour, "line", 2))
        self.painter.drawEllipse(centre, 6.5, 6.5)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _marks(self, x: Array, y: Array, colour: Colour, radius: float) -> None:
        """Large marks differ in shape too, so that colour is not alone."""
        painter, corners = self.painter, (12, 4, 3, 5)[colour % 4] if isinstance(colour, int) else 12
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour_of(colour, self.colours))
        spokes = [QLineF.fromPolar(radius * (1 + 1.5 / corners), 90 + 360 * k / corners).p2() for k in range(corners)]
        for centre in map(QPointF, x.tolist(), y.tolist()):
            if radius < 3:
                painter.drawEllipse(centre, radius, radius)
            else:
                painter.drawPolygon([centre + spoke for spoke in spokes])
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def heading_box(frame: Frame) -> QRectF:
    return QRectF(frame.box.left(), frame.box.top() - TITLE + 2, frame.box.width(), TITLE - 3)
