"""Two cuts across the gap, from astern and to scale: at the end where it is least, and at the loading arms."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QPainter

from console import limit_wording
from console.theme import palette
from console.views.drawing import DASHED, blend, write
from console.views.limit_view import View
from console.views.moored_drawing import MooredDrawing
from engine.alarms.gauges import ARMS, Gauge
from engine.clearance import outlines
from engine.samples import GAP
from engine.site import Site

MARGIN_M = 0.7  # round the arms' envelope
NOTE_HEIGHT = 13  # pixels
LEAST_REACH_M = 4.0  # of the manifold's view each way, with no envelope


class SectionView(MooredDrawing):
    """With the fender and the hawser nearest to that end."""

    end = "aft"

    def show_view(self, view: View | None) -> None:
        if view is not None and (corner := view.snapshot.nearest_corner):
            here = min(view.snapshot.present(f"{self.end}_{height}_gap_m") for height in ("deck", "bilge"))
            if here - view.snapshot.present(GAP) > 0.1:  # sensor noise does not flip it
                self.end = corner[0]
        super().show_view(view)

    def _parts(self, site: Site) -> tuple[int, int]:
        x = site.carrier.flat_side_x_m[self.end == "fore"]
        fenders, lines = np.array(site.fenders.x_m), np.array([line.carrier_x_m for line in site.carrier.hawsers.lines])
        return int(np.abs(fenders - x - site.carrier.along_m).argmin()), int(np.abs(lines - x).argmin())

    def tip_at(self, view: View, point: QPoint) -> str:
        site = view.snapshot.site
        parts = zip((Gauge.FENDERS, Gauge.HAWSERS), self._parts(site), strict=True)
        lines = [limit_wording.part_figures(gauge, part, view.limits, site) for gauge, part in parts]
        return super().tip_at(view, point) or "\n".join([*lines, limit_wording.ESTIMATED])

    def _draw_view(self, painter: QPainter, view: View) -> None:
        site, colours = view.snapshot.site, palette()
        side, hulls = site.side, (site.flng, site.carrier)
        low, high = -site.carrier.draft_m - 5, max(hull.depth_m - hull.draft_m for hull in hulls) + 5
        self._scale = min(self.height() / (high - low), self.width() / (8 * site.gap.at_rest_m))
        gap_x = -side * (site.flng.beam_m + site.gap.at_rest_m) / 2  # port is to the left
        water_y = (self.height() + self._scale * (high + low)) / 2
        self._origin = complex(self.width() * (0.5 + 0.1 * side) - self._scale * gap_x, water_y)

        painter.fillRect(
            QRectF(0, water_y, self.width(), self.height()), blend(colours.instrument, colours.panel, 0.12)
        )
        flng, carrier = (-hull.conj() for hull in outlines.section(site, view.poses, self.end))
        self._hull(painter, flng)
        self._hull(painter, carrier)
        if view.poses_ahead is not None:
            for hull in outlines.section(site, view.poses_ahead, self.end):
                self._forecast_outline(painter, -hull.conj())

        (flng_edge, flng_foot), (carrier_edge, _) = (
            outlines.facing_side(flng, -side),
            outlines.facing_side(carrier, side),
        )
        fender, hawser = self._parts(site)
        diameter, squeeze = (
            site.fenders.diameter_m,
            min(view.limits.compression_m[fender], 0.95 * site.fenders.diameter_m),
        )
        bulge = 0.5j * (diameter + (np.pi / 2 - 1) * squeeze)  # its girth stays the same
        self._fender(
            painter, view, fender, self._box(flng_foot - bulge, flng_foot - side * (diameter - squeeze) + bulge)
        )
        self._hawser(painter, view, hawser, np.array([flng_edge, carrier_edge]))

        carrier_x, flng_x = (self.width() * (0.5 + side * share) for share in (-0.25, 0.34))
        for height, share in (("deck", 0.8), ("bilge", 0.2)):
            y = self._point(1j * (carrier.imag.min() + share * np.ptp(carrier.imag))).y()
            self._distances.append((QPointF(carrier_x, y), height, (f"{self.end}_{height}_gap_m",)))
        write(painter, QRectF(flng_x - 26, water_y - 0.6 * self._scale * high, 52, 18), site.flng.name, colours.muted)


class ArmsView(MooredDrawing):
    """The manifold in the arms' envelope, across and up, fixed to the FLNG."""

    def tip_at(self, view: View, point: QPoint) -> str:
        tips = (limit_wording.details(axis, view.limits, view.snapshot.site, view.horizon_s) for axis in ARMS[1:])
        return "\n\n".join(tips) if view.is_on(Gauge.UP) else ""

    def _draw_view(self, painter: QPainter, view: View) -> None:
        site, state, colours = view.snapshot.site, view.limits, palette()
        if not view.is_on(Gauge.UP):
            write(painter, QRectF(self.rect()), "Not connected", colours.muted, 13)
            return
        opening = -site.side  # port is to the left
        boxes = outlines.envelope_boxes(site, 0j, across_m=opening, up_m=1j)
        corners = np.array(boxes[-1] if boxes else LEAST_REACH_M * np.array([-1 - 1j, 1 + 1j]))
        room = self.height() - 2 * NOTE_HEIGHT
        size = complex(np.ptp(corners.real) + 2 * MARGIN_M, np.ptp(corners.imag) + 2 * MARGIN_M)
        self._scale = min(self.width() / size.real, room / size.imag)
        self._origin = complex(self.width(), room) / 2 - self._scale * corners.mean().conjugate()

        def within_view(across: float, up: float) -> QPointF:
            point = self._point(complex(opening * across, up))
            return QPointF(min(max(point.x(), 6), self.width() - 6), min(max(point.y(), 6), room - 6))

        _, across, up = state.travel_m.tolist()
        self._envelope(painter, boxes)
        rest = self._point(0j)
        self._outline_pen(painter, colours.muted)
        for arm in (QPointF(3, 0), QPointF(0, 3)):
            painter.drawLine(rest - arm, rest + arm)
        if state.height_unknown:  # it is somewhere on this line
            past = view.arms_priority
            self._outline_pen(painter, colours.of(past) if past else colours.text, 2, DASHED)
            painter.drawLine(within_view(across, -1000), within_view(across, 1000))
        else:
            if view.poses_ahead is not None:
                self._outline_pen(painter, colours.instrument, 1.5)
                painter.drawEllipse(within_view(*state.travel_at(view.poses_ahead)[1:]), 5, 5)
            self._manifold(painter, view, within_view(across, up))
        height = "height unknown" if state.height_unknown else limit_wording.travel(Gauge.UP, state)
        for line, text in enumerate((limit_wording.travel(Gauge.ACROSS, state), height)):
            write(painter, QRectF(0, room + line * NOTE_HEIGHT, self.width(), NOTE_HEIGHT), text, colours.muted, 11)
