"""The file's first rows, a plot of the chosen column, and the gap that comes of the choices."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QWidget

from console import wording
from console.views.figures import Table
from console.views.plots.canvas import Canvas
from console.views.plots.sheet import TIME, Axis, Plot, Series, Sheet
from console.views.widgets import Elided, Panel, column, label, row
from engine.analysis.channels import OTHER, Channel, usual_step
from engine.analysis.envelope import Envelope
from engine.samples import Array, has_two_vessels

if TYPE_CHECKING:
    from engine.records.preview import Preview
    from engine.records.raw import Column

ROWS, MOST_COLUMNS = 30, 200
AS_IN_THE_FILE = "As the file has it, before any unit, sign or zero is applied"


def _title(column: Column) -> str:
    return f"{column.label} [{column.unit}]" if column.unit else column.label


def _cell(column: Column, row: int) -> str:
    value = column.values[row] if row < len(column.values) else math.nan
    return wording.UNKNOWN if math.isnan(value) else f"{value:.{14 if abs(value) > 1e8 else 6}g}"


def _draw(canvas: Canvas, along: Axis, x: Array, y: Array, about: str) -> None:
    if len(x) < 2:
        canvas.show_sheet(Sheet())
        return
    line = Series.in_time("", "instrument", Envelope(Channel("", OTHER, "", x, y, usual_step(x), None)))
    canvas.show_sheet(Sheet([Plot(replace(along, span=(x[0], x[-1])), Axis(), [line])], link=TIME, about=about))


class DataView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._columns: list[Column] = []
        self.table, self.plot, self.gap = Table("The file's first rows"), Canvas("Column", 110), Canvas("Gap", 110)
        self.plotted, self.gap_note, self._size = Elided(bold=True), Elided("", 12, "muted"), Elided("", 12, "muted")
        self.gap_note.setToolTip("If its mean is far from the site's gap at rest, a unit, a sign or a zero is wrong")
        self._size.setToolTip(f"The first {ROWS} are listed")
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
            header = list(map(_title, columns))
            self.table.fill(header, rows, 0, dict.fromkeys(header, AS_IN_THE_FILE))
            self.table.resizeColumnsToContents()
            self._size.setText(f"{count:,} rows; click a column to plot it" if columns else "")
            self.select(next((each.label for each in preview.found.values()), columns[-1].label if columns else ""))
        self._show_gap(preview)

    def forget(self) -> None:
        self._columns = []
        for canvas in (self.plot, self.gap):
            canvas.show_sheet(Sheet())

    def select(self, name: str) -> None:
        place = next((place for place, each in enumerate(self._columns) if each.label == name), -1)
        if place >= 0 or not self._columns:
            self.table.setCurrentCell(0, place)
            self._plot(place)

    def _plot(self, place: int) -> None:
        chosen = self._columns[place] if 0 <= place < len(self._columns) else None
        self.plotted.setText(_title(chosen) if chosen else "")
        values = chosen.values if chosen else np.empty(0)
        _draw(self.plot, Axis("Row"), np.arange(1.0, len(values) + 1), values, AS_IN_THE_FILE)

    def _show_gap(self, preview: Preview) -> None:
        record, gap = preview.record, preview.gap
        self.gap.show_sheet(Sheet())
        if record and gap is not None and np.isfinite(gap).any():
            _draw(
                self.gap, Axis("Time at full scale", "s"), record.samples.time, gap, "The gap that these choices give"
            )
            self.gap_note.setText(f"least {np.nanmin(gap):.2f}, mean {np.nanmean(gap):.2f}")
        elif record and record.gap_settled:
            self.gap_note.setText(
                "needs all twelve motions" if has_two_vessels(record.samples.channels) else "none for one body"
            )
        else:
            self.gap_note.setText("not until it is settled")
