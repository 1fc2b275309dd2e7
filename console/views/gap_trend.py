"""The gap's trend: with its limit, the horizon marks, and what was forecast earlier."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsRectItem

from console import wording
from console.theme import font, mixed, palette
from console.views.trend import AHEAD, PAST, Trend, pen
from console.views.widgets import Elided, Key, Panel, column, label, row
from engine.samples import GAP
from engine.snapshot import Snapshot


class GapTrend(Trend):
    def __init__(self) -> None:
        self._beyond, self._limit = QGraphicsRectItem(), pg.PlotCurveItem()
        self.earlier, self._dots = pg.PlotCurveItem(antialias=True), pg.ScatterPlotItem(size=8, antialias=True)
        self._limit_text, self._value = pg.TextItem(anchor=(0, 0)), pg.TextItem(anchor=(0.5, 0))
        self.message = pg.TextItem(anchor=(0.5, 0.5))
        super().__init__(large=True)
        for item in (self._beyond, self._limit, self.earlier, self._dots, self._limit_text, self._value, self.message):
            self.addItem(item)
        self._beyond.setZValue(-1)
        self.measured.setZValue(self.earlier.zValue() + 1)
        for text, pixels in ((self._limit_text, 12), (self._value, 12), (self.message, 13)):
            text.setFont(font(pixels))

    def restyle(self) -> None:
        super().restyle()
        colours = palette()
        self._beyond.setPen(pg.mkPen(None))
        self._beyond.setBrush(mixed(colours.text, colours.panel, 0.05))
        self._limit.setPen(pen(colours.text, style=Qt.PenStyle.DashLine))
        self.earlier.setPen(pen(mixed(colours.instrument, colours.panel, 0.75)))
        self._dots.setPen(pen(colours.panel))
        self._dots.setBrush(QColor(colours.instrument))
        self._limit_text.setColor(colours.text)
        self._value.setColor(colours.instrument)
        self._value.fill = pg.mkBrush(mixed(colours.instrument, colours.panel, 0.04))
        self.message.setColor(colours.muted)

    def _always_in_view(self, snapshot: Snapshot) -> list[float]:
        gap = snapshot.site.gap
        return [gap.limit_m - 0.1 * (gap.at_rest_m - gap.limit_m), gap.at_rest_m]

    def show_gap(self, snapshot: Snapshot | None, beside: Snapshot | None, horizon_s: float) -> float:
        """Returns how far ahead the forecast has skill."""
        path = self.show_channel(snapshot, beside, GAP, horizon_s)
        self._dots.setVisible(path is not None)
        self._value.setVisible(path is not None)
        self.message.setVisible(path is None and snapshot is not None)
        if snapshot is None:
            self.earlier.clear()
            return math.inf
        self.show_past(self.earlier, snapshot, *snapshot.earlier(GAP, horizon_s))
        limit, (low, high) = snapshot.site.gap.limit_m, self.viewRange()[1]
        self._limit.setData([-PAST, AHEAD], [limit, limit])
        self._beyond.setRect(-PAST, low, PAST + AHEAD, limit - low)
        self._limit_text.setText(f"Limit {wording.quantity(limit, GAP)}")
        self._limit_text.setPos(-PAST, limit)
        if path is None:
            self.message.setText(wording.no_forecast(snapshot))
            self.message.setPos(AHEAD / 2, (limit + high) / 2)
            return math.inf
        value = float(np.interp(horizon_s, path.ahead_s, path.mean))
        self._dots.setData([horizon_s], [value])
        self._value.setText(wording.quantity(value, GAP))
        self._value.setPos(horizon_s, high)
        return path.useful_s


class GapTrendPanel(Panel):
    def __init__(self) -> None:
        self.plot, self._earlier, self._skill = GapTrend(), label("", 12, "muted"), Elided("", 12, "muted", right=True)
        keys = (
            (Key("text", width=1), label("measured", 12, "muted")),
            (Key("instrument"), label("forecast", 12, "muted")),
            (Key("instrument", 0.25, 10), label("95% band", 12, "muted")),
            (Key("instrument", 0.75, 1), self._earlier),
        )
        self._skill.setToolTip(wording.SKILL_TIP)
        legend = (row(*key, spacing=5) for key in keys)
        header = row(label("Gap, m", 13, bold=True), *legend, (self._skill, 1), spacing=14, margins=(4, 0))
        super().__init__(column(header, (self.plot, 1), spacing=2, margins=(8, 8)))

    def refresh(self, snapshot: Snapshot | None, beside: Snapshot | None, horizon_s: float) -> None:
        self._earlier.setText(f"as forecast {horizon_s:g} s before")
        self._skill.setText(wording.skill_limit(self.plot.show_gap(snapshot, beside, horizon_s)))
