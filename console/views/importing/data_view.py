"""The file's first rows, a plot of the chosen column, and the gap that comes of the choices."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QWidget

from console import wording
from console.views.figures import Chart, Table
from console.views.widgets import Elided, Panel, column, label, row
from engine.samples import has_two_vessels

if TYPE_CHECKING:
    from engine.records.preview import Preview
    from engine.records.raw import Column

ROWS, MOST_COLUMNS = 30, 200


def _title(column: Column) -> str:
    return f"{column.label} [{column.unit}]" if column.unit else column.label


def _cell(column: Column, row: int) -> str:
    value = column.values[row] if row < len(column.values) else math.nan
    return wording.UNKNOWN if math.isnan(value) else f"{value:.{14 if abs(value) > 1e8 else 6}g}"


def _chart(x_label: str) -> Chart:
    chart = Chart(x_label)
    chart.second.opts["antialias"] = False
    chart.second.setDownsampling(auto=True, method="peak")
    chart.setMinimumSize(180, 110)
    return chart


class DataView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._columns: list[Column] = []
        self.table, self.plot, self.gap = Table(), _chart("Row"), _chart("Time at full scale, s")
        self.plotted, self.gap_note, self._size = (
            Elided("", bold=True),
            Elided("", 12, "muted"),
            Elided("", 12, "muted"),
        )
        self.table.setAccessibleName("The file's first rows")
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectColumns)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.table.currentCellChanged.connect(lambda _, place: self._plot(place))
        parts = (
            (row(label("Data", bold=True), (self._size, 1)), self.table, 4),
            (row((self.plotted, 1)), self.plot, 3),
            (row(label("Gap, m", bold=True), (self.gap_note, 1)), self.gap, 3),
        )
        panels = [(Panel(column(heading, (part, 1), margins=(10, 6))), share) for heading, part, share in parts]
        self.setLayout(row(*panels, spacing=6))

    def show_preview(self, preview: Preview) -> None:
        columns = preview.columns[:MOST_COLUMNS]
        if [id(each.values) for each in columns] != [id(each.values) for each in self._columns]:
            self._columns, count = columns, max((len(each.values) for each in columns), default=0)
            rows = [[_cell(each, place) for each in columns] for place in range(min(ROWS, count))]
            self.table.fill(list(map(_title, columns)), rows, names=0)
            self.table.resizeColumnsToContents()
            self._size.setText(f"{count:,} rows; click a column to plot it" if columns else "")
            self.select(next((each.label for each in preview.found.values()), columns[-1].label if columns else ""))
        self._show_gap(preview)

    def select(self, name: str) -> None:
        place = next((place for place, each in enumerate(self._columns) if each.label == name), -1)
        if place >= 0 or not self._columns:
            self.table.setCurrentCell(0, place)
            self._plot(place)

    def _plot(self, place: int) -> None:
        chosen = self._columns[place] if 0 <= place < len(self._columns) else None
        self.plotted.setText(_title(chosen) if chosen else "")
        is_drawn = chosen is not None and bool(np.isfinite(chosen.values).any())
        self.plot.getPlotItem().setVisible(is_drawn)
        if chosen and is_drawn:
            self.plot.second.setData(chosen.values)

    def _show_gap(self, preview: Preview) -> None:
        record, gap = preview.record, preview.gap
        self.gap.getPlotItem().setVisible(gap is not None)
        if record and gap is not None:
            self.gap.second.setData(record.samples.time, gap)
            self.gap_note.setText(f"least {np.nanmin(gap):.2f}, mean {np.nanmean(gap):.2f}")
        elif record and record.gap_settled:
            self.gap_note.setText(
                "needs all twelve motions" if has_two_vessels(record.samples.channels) else "none for one body"
            )
        else:
            self.gap_note.setText("not until it is settled")
