"""How fenders, hawsers and the arms look, in any drawing. An alarm's colour means a limit that is passed."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from console import wording
from console.theme import palette
from console.views.drawing import DASHED, DOTTED, SOLID, Drawing, blank_picture, blend
from console.views.limit_view import View, Viewer
from engine.alarms.gauges import Gauge
from engine.catalogue import Priority
from engine.samples import GAP, Array
from engine.snapshot import Snapshot


class MooredDrawing(Viewer, Drawing):
    """Its picture is kept for as long as the view is; only the distances are written over it at every refresh."""

    def __init__(self) -> None:
        super().__init__()
        self._picture, self._pictured = QPixmap(), tuple[object, ...]()
        self._distances: list[tuple[QPointF, str, tuple[str, ...]]] = []  # each a place, a name and its corners

    def show_view(self, view: View | None) -> None:
        """Without both poses, it has nothing to draw or to tell."""
        view = view if view and view.snapshot.nearest_corner else None
        if view is not self.view or self._distances:
            self.view, self._pictured = view, self._pictured if view else ()
            self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, view is not None)  # its picture covers it
            self.refresh(view.snapshot if view else None)

    def _draw(self, painter: QPainter, snapshot: Snapshot) -> None:
        assert self.view is not None
        if (key := (self.view, self.size(), self.devicePixelRatio())) != self._pictured:
            self._picture, self._pictured, self._distances = blank_picture(self, self._picture), key, []
            with QPainter(self._picture) as picture:
                picture.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw_view(picture, self.view)
        painter.drawPixmap(0, 0, self._picture)
        for distance in self._distances:
            self._distance(painter, self.view.latest, *distance)

    def tip_at(self, view: View, point: QPoint) -> str:
        for centre, name, _ in self._distances:
            if abs(point.x() - centre.x()) < 45 and abs(point.y() - centre.y()) < 10:
                return f"The gap at the carrier's flat side, {name}. The one in bold is the least of all"
        return ""

    def _draw_view(self, painter: QPainter, view: View) -> None:
        raise NotImplementedError

    def _distance(
        self, painter: QPainter, snapshot: Snapshot, centre: QPointF, name: str, corners: tuple[str, ...]
    ) -> None:
        """The least distance is in bold, and on the alarm's colour once past the limit."""
        gap_m = min(map(snapshot.present, corners))
        text = f"{name} {wording.quantity(gap_m, GAP)}"
        past = Priority.ALARM if gap_m < snapshot.site.gap.limit_m else None
        is_least = gap_m <= snapshot.present(GAP)
        self._text(painter, centre, text, palette().text if is_least else palette().muted, 12, is_least, past)

    def _fender(self, painter: QPainter, view: View, part: int, frame: QRectF) -> None:
        """The more it is compressed, the stronger its grey. Out of service, it is a crossed outline."""
        colours, fenders, radius = palette(), view.snapshot.site.fenders, min(frame.width(), frame.height()) / 2
        if part + 1 in fenders.out_of_service:
            self._outline_pen(painter, colours.muted, 1, DOTTED)
            painter.drawRoundedRect(frame, radius, radius)
            self._cross(painter, frame.center())
            return
        past, squeeze = view.part_priority(Gauge.FENDERS, part), view.limits.compression_m[part] / fenders.diameter_m
        painter.setPen(Qt.PenStyle.NoPen)
        grey = blend(colours.text, colours.panel, min(0.35 + 1.3 * squeeze, 1.0))
        painter.setBrush(QColor(colours.of(past)) if past else grey)
        painter.drawRoundedRect(frame, radius, radius)

    def _hawser(self, painter: QPainter, view: View, part: int, ends: Array) -> None:
        """The tauter, the stronger its grey. Slack, it is dashed; out of service, dotted and crossed."""
        colours, hawsers = palette(), view.snapshot.site.carrier.hawsers
        tension, past = view.limits.tension_kn[part], view.part_priority(Gauge.HAWSERS, part)
        if part + 1 in hawsers.out_of_service:
            self._line(painter, ends, colours.muted, 1, DOTTED)
            self._cross(painter, self._point(ends.mean()))
        elif past:
            self._line(painter, ends, colours.of(past), 3)
        else:
            use = min(tension / (hawsers.limit_kn or np.inf), 1.0)
            grey = blend(colours.text, colours.muted, use)
            self._line(painter, ends, grey, 2 if use > 0.6 else 1, SOLID if tension else DASHED)

    def _cross(self, painter: QPainter, centre: QPointF) -> None:
        self._outline_pen(painter, palette().text, 1.5)
        for arm in (QPointF(4, 4), QPointF(4, -4)):
            painter.drawLine(centre - arm, centre + arm)

    def _envelope(self, painter: QPainter, boxes: list[tuple[complex, complex]]) -> None:
        """The arms' stages, by opposite corners; the first is the faintest."""
        for level, box in enumerate(boxes):
            self._outline_pen(painter, blend(palette().text, palette().panel, 0.4 + 0.2 * level))
            painter.drawRect(self._box(*box))

    def _manifold(self, painter: QPainter, view: View, centre: QPointF) -> None:
        past = view.arms_priority
        painter.setPen(QPen(QColor(palette().panel), 1))
        painter.setBrush(QColor(palette().of(past) if past else palette().text))
        painter.drawEllipse(centre, 5.5 if past else 4, 5.5 if past else 4)
