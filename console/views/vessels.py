"""The two hulls from above and from astern, with the carrier's forecast outline."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from console import wording
from console.theme import font, mixed, palette
from console.views.widgets import BOLD, Elided, Panel, column, label, row, rule
from engine.clearance import outlines
from engine.samples import CORNERS, GAP, Array
from engine.snapshot import Snapshot

MAGNIFY = 6  # the gap in the plan view; halved when it opens wide


class Drawing(QWidget):
    """Shapes are complex points in metres; `_origin` and `_scale` take them to pixels, with up as up."""

    def __init__(self) -> None:
        super().__init__()
        self._snapshot: Snapshot | None = None
        self._horizon_s, self._origin, self._scale = 0.0, 0j, 1.0
        self.setMinimumHeight(60)

    def refresh(self, snapshot: Snapshot | None, horizon_s: float) -> None:
        self._snapshot, self._horizon_s = snapshot, horizon_s
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._snapshot is None or self._snapshot.nearest_corner is None:
                self._text(painter, QPointF(self.rect().center()), "Position unknown", palette().muted, 13)
            else:
                self._draw(painter, self._snapshot)

    def _draw(self, painter: QPainter, snapshot: Snapshot) -> None:
        raise NotImplementedError

    def _point(self, point: complex) -> QPointF:
        pixel = self._origin + self._scale * np.conj(point)
        return QPointF(pixel.real, pixel.imag)

    def _polygon(self, points: Array) -> QPolygonF:
        pixels = self._origin + self._scale * points.conj()
        return pg.functions.arrayToQPolygonF(pixels.real, pixels.imag)

    def _hull(self, painter: QPainter, points: Array) -> None:
        painter.setPen(QPen(QColor(palette().muted), 1))
        painter.setBrush(QColor(palette().raised))
        painter.drawPolygon(self._polygon(points))

    def _forecast_outline(self, painter: QPainter, points: Array) -> None:
        painter.setPen(QPen(QColor(palette().instrument), 1.5, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(self._polygon(points))

    def _line(self, painter: QPainter, points: Array, colour: str, width: float, dashed: bool = False) -> None:
        painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
        painter.drawPolyline(self._polygon(points))

    def _text(self, painter: QPainter, centre: QPointF, text: str, colour: str, pixels: int = 12) -> None:
        painter.setPen(QColor(colour))
        painter.setFont(font(pixels))
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, 160)
        painter.drawText(QRectF(centre.x() - 80, centre.y() - 12, 160, 24), Qt.AlignmentFlag.AlignCenter, text)

    def _distance(self, painter: QPainter, snapshot: Snapshot, centre: QPointF, name: str, gap_m: float) -> None:
        """The least distance is in bold, and in the alarm's colour once past the limit."""
        colours, past_limit = palette(), gap_m < snapshot.site.gap.limit_m
        text, is_least = f"{name} {wording.quantity(gap_m, GAP)}", gap_m <= snapshot.present(GAP)
        painter.setFont(font(12, BOLD) if is_least else font(12))
        width = painter.fontMetrics().horizontalAdvance(text) + 10
        frame = QRectF(centre.x() - width / 2, centre.y() - 9, width, 18)
        if past_limit:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.alarm))
            painter.drawRoundedRect(frame, 3, 3)
        painter.setPen(QColor(colours.on_alarm if past_limit else colours.text if is_least else colours.muted))
        painter.drawText(frame, Qt.AlignmentFlag.AlignCenter, text)


class PlanView(Drawing):
    """Bow to the right, fixed to the FLNG."""

    magnify = MAGNIFY

    def _draw(self, painter: QPainter, snapshot: Snapshot) -> None:
        site, colours = snapshot.site, palette()
        side, edge = site.side, site.flng.beam_m / 2
        height_m = site.flng.beam_m + site.carrier.beam_m + 1.7 * self.magnify * site.gap.at_rest_m + 6
        self._scale = min((self.width() - 8) / max(site.flng.length_m, site.carrier.length_m), self.height() / height_m)
        middle = complex(np.mean(site.flng.flat_side_x_m), side * (height_m / 2 - edge - 2))
        self._origin = complex(self.width(), self.height()) / 2 - self._scale * middle.conjugate()

        now = outlines.plan(site, snapshot.poses()[2], self.magnify)
        self._hull(painter, outlines.deck_outline(site.flng))
        self._hull(painter, now.carrier)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(mixed(colours.muted, colours.panel, 0.7))
        for x, width in zip(site.fenders.x_m, now.fender_widths, strict=True):
            half, inner = site.fenders.length_m / 2, 1j * side * edge
            fender = QRectF(
                self._point(x - half + inner), self._point(x + half + inner + 1j * side * width)
            ).normalized()
            painter.drawRoundedRect(fender, half * self._scale, half * self._scale)
        for hawser in now.hawsers:
            self._line(painter, hawser, colours.muted, 1)
        for offset in (-4, 0, 4):
            self._line(painter, now.arm + offset + 1j * side * np.array([-5, 4]), colours.text, 1.5)
        limit = np.array(site.flng.flat_side_x_m) + 1j * side * (edge + self.magnify * site.gap.limit_m)
        self._line(painter, limit, colours.text, 1, dashed=True)
        self._line(painter, now.flat_side, colours.text, 2)
        if (ahead := snapshot.poses_ahead(self._horizon_s)) is not None:
            self._forecast_outline(painter, outlines.plan(site, ahead[2], self.magnify).carrier)

        self._text(painter, self._point(middle.real), site.flng.name, colours.muted)
        self._text(
            painter,
            self._point(now.flat_side.mean() + 0.62j * side * site.carrier.beam_m),
            site.carrier.name,
            colours.muted,
        )
        for name, corners, end in zip(("aft", "fore"), (CORNERS[:2], CORNERS[2:]), now.flat_side, strict=True):
            place = self._point(end + 0.1 * (now.flat_side.mean() - end)) + QPointF(0, -side * 19)
            self._distance(painter, snapshot, place, name, min(map(snapshot.present, corners)))

    def refresh(self, snapshot: Snapshot | None, horizon_s: float) -> None:
        if snapshot is not None and snapshot.nearest_corner is not None:
            widest = max(map(snapshot.present, CORNERS)) / snapshot.site.gap.at_rest_m
            if widest > 2 or widest < 1.3:  # in between it stays as it is
                self.magnify = MAGNIFY // 2 if widest > 2 else MAGNIFY
        super().refresh(snapshot, horizon_s)


class SectionView(Drawing):
    """To scale, from astern, at the end where the gap is least."""

    end = "aft"

    def refresh(self, snapshot: Snapshot | None, horizon_s: float) -> None:
        if snapshot is not None and (corner := snapshot.nearest_corner):
            here = min(snapshot.present(f"{self.end}_{height}_gap_m") for height in ("deck", "bilge"))
            if here - snapshot.present(GAP) > 0.1:  # sensor noise does not flip it
                self.end = corner[0]
        super().refresh(snapshot, horizon_s)

    def _draw(self, painter: QPainter, snapshot: Snapshot) -> None:
        site, colours = snapshot.site, palette()
        side, hulls = site.side, (site.flng, site.carrier)
        low, high = -max(hull.draft_m for hull in hulls) - 4, max(hull.depth_m - hull.draft_m for hull in hulls) + 6
        self._scale = self.height() / (high - low)
        gap_x = -side * (site.flng.beam_m + site.gap.at_rest_m) / 2  # port is to the left
        self._origin = complex(self.width() / 2 - self._scale * gap_x, self._scale * high)

        sea = QRectF(0, self._origin.imag, self.width(), self.height())
        painter.fillRect(sea, mixed(colours.instrument, colours.panel, 0.12))
        flng, carrier = (-hull.conj() for hull in outlines.section(site, snapshot.poses(), self.end))
        self._hull(painter, flng)
        self._hull(painter, carrier)
        if (ahead := snapshot.poses_ahead(self._horizon_s)) is not None:
            for hull in outlines.section(site, ahead, self.end):
                self._forecast_outline(painter, -hull.conj())
        for height, share in (("deck", 0.75), ("bilge", 0.25)):
            place = complex(carrier.real.mean(), carrier.imag.min() + share * np.ptp(carrier.imag))
            self._distance(
                painter, snapshot, self._point(place), height, snapshot.present(f"{self.end}_{height}_gap_m")
            )
        self._text(painter, self._point(complex(flng.real.mean(), 0.3 * high)), site.flng.name, colours.muted)


class VesselsPanel(Panel):
    def __init__(self) -> None:
        self.plan, self.section = PlanView(), SectionView()
        self._plan_note, self._section_note = Elided("", 12, "muted"), Elided("", 12, "muted")
        self._outline = label("", 12, "accent")
        super().__init__(
            column(
                row(label("Plan", 13, bold=True), (self._plan_note, 1), self._outline), (self.plan, 8), rule(),
                row(label("Section", 13, bold=True), (self._section_note, 1)), (self.section, 5),
                spacing=4, margins=(12, 8),
            )
        )  # fmt: skip

    def refresh(self, snapshot: Snapshot | None, horizon_s: float) -> None:
        self.plan.refresh(snapshot, horizon_s)
        self.section.refresh(snapshot, horizon_s)
        self._plan_note.setText(f"gap drawn {self.plan.magnify} times its size")
        self._section_note.setText(f"{self.section.end}, from astern, to scale")
        self._outline.setText(f"- - -  in {horizon_s:g} s" if snapshot and snapshot.has_forecast else "")
