"""One channel: the past, now, and the forecast with its band."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QFrame, QGraphicsPolygonItem, QGraphicsRectItem

from console import wording
from console.theme import font, mixed, palette
from console.views.scales import SteadyRange, drawable
from engine.forecast.protocol import AHEAD_S
from engine.samples import Array
from engine.snapshot import Path, Snapshot

# Now is at x = 0. Any span of the past is drawn over the same width, so the forecast never shrinks to a sliver.
PAST, AHEAD = 120.0, float(AHEAD_S[-1])


def pen(colour: str | QColor, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return pg.mkPen(colour, width=width, style=style)


class Trend(pg.PlotWidget):  # type: ignore[misc]
    """Items are made once and given new data; the axes change only when the range or the span does."""

    def __init__(self, large: bool) -> None:
        super().__init__(enableMenu=False)
        self._large = large
        self._range = SteadyRange(least_span=0.1, divisions=7 if large else 4)
        self._shown: tuple[str, float, float] = ("", 0.0, 0.0)  # channel, span, horizon
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setInteractive(False)
        self.setMinimumHeight(70)
        self.hideButtons()
        self.setXRange(-PAST, AHEAD + (7 if large else 0), padding=0)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.getPlotItem().layout.setContentsMargins(0, 6, 0, 0)
        for side in ("left", "bottom"):
            self.getAxis(side).setStyle(tickFont=font(12 if large else 10), tickLength=0, tickTextOffset=4, tickAlpha=0)
        self.getAxis("left").setWidth(52 if large else 42)
        self.getAxis("bottom").setHeight(20 if large else 17)

        self._future, self._band = QGraphicsRectItem(), QGraphicsPolygonItem()
        self._grid, self._marks, self._now = (pg.PlotCurveItem(connect="pairs") for _ in range(3))
        self.faded, self.beside, self.forecast, self.measured = (pg.PlotCurveItem(antialias=True) for _ in range(4))
        backdrop = self._future, self._band, self._grid, self._marks, self._now
        for item in (*backdrop, self.faded, self.beside, self.forecast, self.measured):
            self.addItem(item)
        self._future.setZValue(-2)
        self.restyle()

    def restyle(self) -> None:
        colours = palette()
        self.setBackground(colours.panel)
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(pen(QColor(Qt.GlobalColor.transparent)))
            self.getAxis(side).setTextPen(colours.muted)
        for shape, share in ((self._future, 0.04), (self._band, 0.22)):
            shape.setPen(QPen(Qt.PenStyle.NoPen))
            shape.setBrush(mixed(colours.instrument, colours.panel, share))
        self._grid.setPen(pen(mixed(colours.line, colours.panel, 0.5)))
        self._marks.setPen(pen(mixed(colours.instrument, colours.panel, 0.55), style=Qt.PenStyle.DotLine))
        self._now.setPen(pen(colours.muted))
        self.faded.setPen(pen(mixed(colours.instrument, colours.panel, 0.5)))
        self.beside.setPen(pen(colours.text, style=Qt.PenStyle.DashLine))
        self.forecast.setPen(pen(colours.instrument, 2 if self._large else 1))
        self._stale: bool | None = None

    def show_channel(
        self, snapshot: Snapshot | None, beside: Snapshot | None, channel: str, horizon_s: float
    ) -> Path | None:
        """Returns the forecast that it drew with a band; that of `beside` is only a line."""
        if other := beside and beside.path(channel):
            self.beside.setData(other.ahead_s, other.mean)
        self.beside.setVisible(other is not None)
        if snapshot is None:
            self.measured.clear()
            self._show_path(None)
            return None
        values = self.show_past(self.measured, snapshot, *snapshot.past(channel))
        path = snapshot.path(channel)
        self._show_path(path)
        if self._stale != (stale := math.isnan(snapshot.present(channel))):
            self._stale = stale
            self.measured.setPen(pen(mixed(palette().text, palette().panel, 0.35 if stale else 1.0)))

        shown = (channel, snapshot.span_s, horizon_s)
        if shown[:2] != self._shown[:2]:
            self._range.reset()
        band = [] if path is None else [path.mean - path.half_width, path.mean + path.half_width]
        extent = np.concatenate([values, *band, other.mean if other else [], self._always_in_view(snapshot)])
        rescaled = len(extent) and self._range.fit(extent.min(), extent.max(), snapshot.now_s)
        if (rescaled or shown != self._shown) and len(extent):
            self._shown = shown
            self._draw_axes(snapshot.span_s, horizon_s)
        return path

    def show_past(self, curve: pg.PlotCurveItem, snapshot: Snapshot, time: Array, values: Array) -> Array:
        pixel_s = snapshot.span_s / (0.6 * self.width())
        time, values, joins = drawable(time, values, snapshot.now_s, pixel_s, snapshot.site.alarms.data_timeout_s)
        curve.setData(time * PAST / snapshot.span_s, values, connect="all" if joins[:-1].all() else joins)
        return values

    def _always_in_view(self, snapshot: Snapshot) -> list[float]:
        return []

    def _show_path(self, path: Path | None) -> None:
        if path is None:
            self.forecast.clear()
            self.faded.clear()
            self._band.setPolygon(QPolygonF())
            return
        split = int(np.searchsorted(path.ahead_s, path.useful_s))
        self.forecast.setData(path.ahead_s[:split], path.mean[:split])
        self.faded.setData(path.ahead_s[max(split - 1, 0) :], path.mean[max(split - 1, 0) :])
        edge = np.r_[path.mean + path.half_width, (path.mean - path.half_width)[::-1]]
        self._band.setPolygon(pg.functions.arrayToQPolygonF(np.r_[path.ahead_s, path.ahead_s[::-1]], edge))

    def _draw_axes(self, span_s: float, horizon_s: float) -> None:
        low, high, levels = self._range.low, self._range.high, self._range.ticks()
        margin = (high - low) * (0.02 if self._large else 0.06)  # room for a label at either limit
        low, high = low - margin, high + margin
        self.setYRange(low, high, padding=0)
        digits = max(0, -math.floor(math.log10(self._range.step) + 1e-9))
        self.getAxis("left").setTicks([[(level, wording.number(level, digits)) for level in levels]])

        marks = (8.0, 16.0, 32.0, 80.0) if self._large else (horizon_s,)
        parts = 5 if span_s in (300, 900) else 4
        before = range(1, parts) if self._large else (parts - 1,)
        ticks = [(-PAST * k / parts, "−" + wording.duration(span_s * k / parts)) for k in before]
        labelled = marks if self._large else (60.0,)
        ahead = [(mark, f"+{mark:g}" + " s" * (mark > 30)) for mark in labelled]  # the nearest marks are close together
        self.getAxis("bottom").setTicks([[*ticks, (0, "now"), *ahead]])

        self._future.setRect(0, low, AHEAD, high - low)
        self._grid.setData(np.tile([-PAST, AHEAD], len(levels)), np.repeat(levels, 2))
        self._marks.setData(np.repeat(marks, 2), np.tile([low, high], len(marks)))
        self._now.setData([0, 0], [low, high])
