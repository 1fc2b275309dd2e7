"""What lies over the plots, and follows the pointer: the cursors and the crosshair."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from console.views.plots.frames import LEFT, Frame, brief, fine
from console.views.plots.painting import MIDDLE, RIGHT_SIDE, SheetPainter, heading_box
from console.views.plots.sheet import Axis, Span

CURSOR_NAMES = "AB"


def draw_cursors(sheet: SheetPainter, frames: Sequence[Frame], cursors: Sequence[float]) -> None:
    shade = QColor(sheet.colours.text)
    shade.setAlpha(16)
    for frame in frames if cursors else ():
        box, places = frame.box, frame.across(frame.plot.x.place(cursors)).tolist()
        sheet.painter.fillRect(QRectF(min(places), box.top(), abs(places[1] - places[0]), box.height()) & box, shade)
        for name, x in zip(CURSOR_NAMES, places, strict=True):
            if box.left() <= x <= box.right():
                sheet.painter.fillRect(QRectF(round(x), box.top(), 1, box.height()), QColor(sheet.colours.text))
                if box.top() == frames[0].box.top():
                    _tag(sheet, QRectF(round(x) - 7, box.top(), 15, 15), name)


def draw_crosshair(sheet: SheetPainter, frames: Sequence[Frame], under: Frame, point: QPointF, linked: bool) -> None:
    """Each linked plot's values are written over it."""
    line, plot, place = QColor(sheet.colours.muted), under.plot, under.x_at(point.x())
    for frame in frames if linked else [under]:
        box, x = frame.box, round(float(frame.across(place)))
        sheet.painter.fillRect(QRectF(x, box.top(), 1, box.height()), line)
        if frame.labelled and not plot.x.names:
            _tag(sheet, QRectF(x - 34, box.bottom() + 2, 68, 15), _reading(plot.x, under.x, place))
        room = heading_box(frame)
        room.setLeft(room.left() + min(7 * len(frame.plot.y.label) + 8, room.width() / 2))
        for series in [each for each in reversed(frame.plot.series) if linked and each.style != "band"]:
            text = brief(series.nearest(plot.x.value(place)) * frame.plot.y.factor)
            if sheet.width_of(text) < room.width():  # a number is never cut short
                sheet.write(room, text, series.colour, RIGHT_SIDE)
            room.setRight(room.right() - max(48, 8 + sheet.width_of(text)))
    y = round(point.y())
    sheet.painter.fillRect(QRectF(under.box.left(), y, under.box.width(), 1), line)
    _tag(sheet, QRectF(under.box.left() - LEFT, y - 7, LEFT + 4, 15), _reading(plot.y, under.y, under.y_at(point.y())))


def _reading(axis: Axis, span: Span, place: float) -> str:
    return brief(axis.value(place) * axis.factor) if axis.log or axis.root else fine(place, (span[1] - span[0]) / 200)


def _tag(sheet: SheetPainter, box: QRectF, text: str) -> None:
    box.setWidth(max(box.width(), sheet.width_of(text) + 4))
    sheet.painter.fillRect(box, QColor(sheet.colours.text))
    sheet.write(box, text, "panel", MIDDLE)
