"""A view's table on the screen."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView

from console import wording
from console.theme import font
from console.views.figures import Table
from console.views.plots.frames import brief

if TYPE_CHECKING:
    import pandas as pd

MOST_ROWS = 500  # on the screen, where more would hold up the banner; an export has them all
NAME_PIXELS = 230


class FigureTable(Table):
    def __init__(self) -> None:
        super().__init__("Figures")
        self.shown: pd.DataFrame | None = None
        self._widths: list[int] = []
        self.setFont(font(12))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setFont(font(12))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def show_figures(self, table: pd.DataFrame | None, tips: dict[str, str]) -> None:
        """A record's name is left out while there is only one: the caption has it."""
        self.shown = table
        self.setVisible(table is not None)
        if table is None or table.empty:
            self.fill([], [])
            return
        if len(table) > 1 and table["Record"].nunique() == 1:
            table = table.drop(columns="Record")
        header, rows = list(table.columns), table.head(MOST_ROWS).to_dict("records")
        texts = [[_text(str(key), value, row.get("Std dev", 1)) for key, value in row.items()] for row in rows]
        names = sum(isinstance(value, str) for value in rows[0].values())
        self.fill(
            header, texts, names, {each: tips.get(each) or tips.get(each.partition(",")[0], "") for each in header}
        )
        metrics = self.fontMetrics()
        self._widths = [
            min(NAME_PIXELS, 19 + max(map(metrics.horizontalAdvance, {heading, *(row[place] for row in texts)})))
            for place, heading in enumerate(header)
        ]
        self._share_width()

    def height_for_rows(self) -> int:
        rows = self.rowCount() * self.verticalHeader().defaultSectionSize()
        is_scrolled = sum(self._widths) > self.viewport().width()
        return self.horizontalHeader().sizeHint().height() + rows + 2 + 16 * is_scrolled

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """No figure is ever cut short: a table that does not fit scrolls."""
        spare = max(0, self.viewport().width() - sum(self._widths)) // max(len(self._widths), 1)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width + spare)


def _text(heading: str, value: object, spread: float) -> str:
    """`spread` is the row's standard deviation: a channel that small needs exponents."""
    if not isinstance(value, float):
        return f"{value:,}" if isinstance(value, int) else str(value).replace(" (simulated)", " · sim.")
    if abs(value) >= 1e7 or (0 < spread < 0.005 and 0 < abs(value) < 0.005):
        return brief(value)
    digits = 1 if heading.endswith("%") else 2 if heading.endswith(", s") else 3
    return wording.number(value, digits if math.isnan(value) or abs(value) < 100 else int(abs(value) < 1e5))
