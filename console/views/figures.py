"""A plain chart, a table and a job's progress: what the Models and Outlook tabs are made of."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QComboBox, QFrame, QHeaderView, QProgressBar, QTableWidget, QTableWidgetItem, QWidget

from console import wording
from console.theme import font, mixed, palette
from console.views.widgets import Elided, button, column, row
from engine.job import Job
from engine.samples import Array


class Chart(pg.PlotWidget):  # type: ignore[misc]
    """A measured line, a forecast line and a band. They are drawn again only when their data changes."""

    def __init__(self, x_label: str, y_label: str = "", symbols: bool = False) -> None:
        super().__init__(enableMenu=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.getPlotItem().hide()  # until there is something to draw
        self.showGrid(y=True, alpha=0.15)
        self.setLabels(bottom=x_label, left=y_label)
        self._band = pg.BarGraphItem(x0=[], x1=[], y0=[], y1=[])
        look = {"connect": "finite", "antialias": True, "symbol": "o" if symbols else None, "symbolSize": 6}
        self.addItem(self._band, ignoreBounds=not symbols)
        self.first, self.second = self.plot(**look), self.plot(**look)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(tickFont=font(11), maxTickLevel=0 if side == "left" else 1, maxTextLevel=0)
        self.restyle()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.__dict__.get("_colours", palette()) != palette():
            self.restyle()
        super().changeEvent(event)

    def restyle(self) -> None:
        self._colours = colours = palette()
        self.setBackground(colours.panel)
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(colours.line)
            self.getAxis(side).setTextPen(colours.muted)
        for curve, colour in ((self.first, colours.text), (self.second, colours.instrument)):
            curve.setPen(colour)
            curve.setSymbolPen(None)
            curve.setSymbolBrush(colour)
        self._band.setOpts(pen=pg.mkPen(None), brush=mixed(colours.instrument, colours.panel, 0.3))

    def show_band(self, x: Array, width: float, lower: Array, upper: Array) -> None:
        known = np.isfinite(lower)
        self._band.setVisible(bool(known.any()))
        if known.any():
            self._band.setOpts(x0=x[known] - width / 2, x1=x[known] + width / 2, y0=lower[known], y1=upper[known])


class Table(QTableWidget):
    """Read-only text: names to the left, figures to the right."""

    def __init__(self) -> None:
        super().__init__()
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setFont(font(13))
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(23)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)

    def fill(self, header: Sequence[str], rows: Sequence[Sequence[str]], names: int = 1) -> None:
        self.setColumnCount(len(header))
        self.setRowCount(len(rows))
        for number, cells in enumerate([header, *rows], -1):
            for place, text in enumerate(cells):
                item = QTableWidgetItem(text)
                side = Qt.AlignmentFlag.AlignLeft if place < names else Qt.AlignmentFlag.AlignRight
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                if number < 0:
                    self.setHorizontalHeaderItem(place, item)
                else:
                    self.setItem(number, place, item)


def figure(measure: str, value: float, channel: str) -> str:
    """One of a score table's measures."""
    if measure == "coverage":
        return wording.UNKNOWN if math.isnan(value) else f"{value:.1%}"
    return wording.number(value, 3) if measure == "skill" else wording.quantity(value, channel, 3)


def chooser(options: Sequence[str], chosen: Callable[[], object] | None = None, tip: str = "") -> QComboBox:
    box = QComboBox()
    box.addItems(options)
    box.setToolTip(tip)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    if chosen is not None:
        box.activated.connect(lambda _: chosen())
    return box


class JobBar(QWidget):
    """One job at a time: its stage, its progress, and a way to stop it."""

    def __init__(self) -> None:
        super().__init__()
        self.job: Job[Any] | None = None
        self.text, self._bar = Elided("", 12, "muted"), QProgressBar(textVisible=False)
        self.cancel = button("Cancel", lambda: self.job.cancel() if self.job else None)
        self.setLayout(row((column(self.text, self._bar, spacing=3), 1), self.cancel))
        self._show_running(False)

    def start(self, job: Job[Any]) -> None:
        self.job = job
        self._show_running(True)

    def collect(self) -> Job[Any] | None:
        """The job, once, when it has ended."""
        job = self.job
        if job is None:
            return None
        if job.is_alive:
            self.text.setText("Stopping…" if job.cancelled else job.progress.stage)
            self._bar.setValue(round(100 * job.progress.fraction))
            return None
        self.job = None
        self._show_running(False)
        self.text.setText("" if job.result is not None else "Cancelled" if job.cancelled else "Failed")
        return job

    def _show_running(self, running: bool) -> None:
        self._bar.setVisible(running)
        self.cancel.setVisible(running)
