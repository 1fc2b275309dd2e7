"""The gap's trend: with its limit, the horizon marks, and what was forecast earlier."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from console import wording
from console.theme import palette
from console.views.drawing import DASHED, LEFT, blend, write
from console.views.trend import AHEAD, NOTHING, PAST, Trend
from console.views.widgets import Elided, Key, Panel, column, label, row
from engine.samples import GAP
from engine.snapshot import Snapshot

EARLIER_WITHIN_S = 900.0  # over a longer span, what was forecast earlier cannot be told from the measured line
BAND_TIP = "The gap should stay inside it 19 times in 20. Its width follows the recent errors"


class GapTrend(Trend):
    def __init__(self) -> None:
        super().__init__(large=True)
        self.earlier, self.message = NOTHING, ""
        self._limit_m: float | None = None
        self._at_horizon_m = math.nan

    def _always_in_view(self, snapshot: Snapshot) -> list[float]:
        gap = snapshot.site.gap
        return [gap.limit_m - 0.1 * (gap.at_rest_m - gap.limit_m), gap.at_rest_m]

    def _band_reach(self, snapshot: Snapshot) -> tuple[float, float]:
        gap = snapshot.site.gap
        room = gap.at_rest_m - gap.limit_m
        return gap.limit_m - room, gap.at_rest_m + 2 * room

    def _level(self) -> float | None:
        return self._limit_m

    def show_gap(self, snapshot: Snapshot | None, beside: Snapshot | None, horizon_s: float) -> float:
        """Returns how far ahead the forecast has skill."""
        path = self.show_channel(snapshot, beside, GAP, horizon_s)
        self._at_horizon_m = math.nan if path is None else float(np.interp(horizon_s, path.ahead_s, path.mean))
        self.earlier, self.message = NOTHING, wording.no_forecast(snapshot) if snapshot and path is None else ""
        if snapshot is not None:
            self._limit_m = snapshot.site.gap.limit_m
            if snapshot.span_s <= EARLIER_WITHIN_S:
                self.earlier = self.past_curve(snapshot, *snapshot.earlier(GAP, horizon_s))
        return math.inf if path is None else path.useful_s

    def _draw_curves(self, painter: QPainter) -> None:
        colours, box = palette(), self._box
        if self._limit_m is not None:
            start = self._point(-PAST, self._limit_m)
            painter.setPen(QPen(QColor(colours.text), 0, DASHED))
            painter.drawLine(QLineF(start, self._point(AHEAD, self._limit_m)))
            text = f"Limit {wording.quantity(self._limit_m, GAP)}"
            write(painter, QRectF(start.x() + 4, start.y() + 2, 140, 18), text, colours.text, align=LEFT)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter, self.earlier, blend(colours.instrument, colours.panel, 0.75))
        super()._draw_curves(painter)
        painter.setClipping(False)
        write(painter, QRectF(QPointF(self._x_zero, box.top()), box.bottomRight()), self.message, colours.muted, 13)
        if math.isfinite(self._at_horizon_m):
            dot = self._point(self._horizon_s, self._at_horizon_m)
            painter.setPen(QPen(QColor(colours.panel), 1, Qt.PenStyle.SolidLine))
            painter.setBrush(QColor(colours.instrument))
            painter.drawEllipse(dot, 4, 4)
            frame = QRectF(dot.x() - 26, box.top(), 52, 18)
            painter.fillRect(frame.intersected(box), blend(colours.instrument, colours.panel, 0.05))
            write(painter, frame.adjusted(-20, 0, 20, 0), wording.quantity(self._at_horizon_m, GAP), colours.instrument)


class GapTrendPanel(Panel):
    def __init__(self) -> None:
        self.plot, self._earlier, self._skill = GapTrend(), label("", 12, "muted"), Elided("", 12, "muted", right=True)
        keys = (
            (Key("text", width=1), label("measured", 12, "muted")),
            (Key("instrument"), label("forecast", 12, "muted")),
            (Key("instrument", 0.25, 10), label("95% band", 12, "muted", tip=BAND_TIP)),
            (Key("instrument", 0.75, 1), self._earlier),
        )
        self._earlier_key = keys[-1]
        self._skill.setToolTip(wording.SKILL_TIP)
        self._earlier.setToolTip("What was forecast one horizon earlier, drawn over what then happened")
        self.plot.setToolTip("The gap up to now, then its forecast. The figure is the forecast at the chosen horizon")
        legend = (row(*key, spacing=5) for key in keys)
        header = row(label("Gap, m", 13, bold=True), *legend, (self._skill, 1), spacing=14, margins=(4, 0))
        super().__init__(column(header, (self.plot, 1), spacing=2, margins=(8, 8)))

    def refresh(self, snapshot: Snapshot | None, beside: Snapshot | None, horizon_s: float) -> None:
        self._earlier.setText(f"as forecast {horizon_s:g} s before")
        for widget in self._earlier_key:
            widget.setVisible(snapshot is None or snapshot.span_s <= EARLIER_WITHIN_S)
        self._skill.setText(wording.skill_limit(self.plot.show_gap(snapshot, beside, horizon_s)))
