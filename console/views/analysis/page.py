"""One sheet on the screen: its plots, its table or the cursors', its note, and its exports."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from console import wording
from console.views.analysis import exports
from console.views.analysis.figure_table import MOST_ROWS, FigureTable
from console.views.figures import JobBar
from console.views.file_dialogs import ask_file
from console.views.plots.canvas import HINT, Canvas
from console.views.plots.sheet import Sheet
from console.views.widgets import Elided, button, column, paragraph, row
from engine.errors import InputError
from engine.forecast.progress import Report

if TYPE_CHECKING:
    from engine.analysis.scale_units import Units

ONE_PLOT, LEAST_PICTURE = QSize(900, 480), QSize(1000, 560)
TABLE_SHARE = 0.27  # of the height, at most, under plots
CURSOR_TIP = "Two cursors, with their differences and the statistics between them. Drag them, or press [ and ]"


class Page(QWidget):
    def __init__(self, notify: Callable[[str], object]) -> None:
        super().__init__()
        self._notify, self._title, self._caption = notify, "", ""
        self._units: Units | None = None
        self.canvas, self.table, self.jobs = Canvas(), FigureTable(), JobBar(notify)
        self.note, self.readout = paragraph("", 12, "muted"), Elided("", 12, bold=True)
        self.readout.setToolTip("Where the two cursors stand, and how far apart")
        self.cursors = button("Cursors", self.canvas.toggle_cursors, CURSOR_TIP)
        self.cursors.setCheckable(True)
        self.tools = QWidget()
        self.tools.setLayout(row(self.cursors, button("Show all", partial(self.canvas.zoom_to, None), HINT), spacing=6))
        self.canvas.cursors_moved.connect(self._show_table)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(self._offer_one_plot)
        self.setLayout(column((self.canvas, 1), self.readout, self.table, self.note, self.jobs, spacing=4))
        self.jobs.hide()

    def show_sheet(self, sheet: Sheet, units: Units | None = None, title: str = "", caption: str = "") -> None:
        self._units, self._title, self._caption = units, title, caption
        self.canvas.show_sheet(sheet)
        self.canvas.setVisible(bool(sheet.plots))
        self.tools.setVisible(bool(sheet.link))
        is_cut = sheet.table is not None and len(sheet.table) > MOST_ROWS
        self.note.setText(f"The first {MOST_ROWS:,} rows; an export has them all." if is_cut else sheet.note)
        self.note.setVisible(bool(self.note.text()))
        is_empty = not sheet.plots and sheet.table is None
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter if is_empty else Qt.AlignmentFlag.AlignLeft)
        self.note.setContentsMargins(*(160, 0) * 2 if is_empty else (0,) * 4)
        self._show_table()

    def refresh(self) -> None:
        if self.jobs.collect():
            self.jobs.hide()

    def _show_table(self) -> None:
        sheet, cursors = self.canvas.sheet, self.canvas.cursors
        self.cursors.setChecked(bool(cursors))
        self.readout.setVisible(bool(cursors))
        if cursors and self._units is not None:
            from console.views.analysis.tables import CURSOR_TIPS, cursor_rows

            axis = sheet.plots[0].x
            places = {"A": cursors[0], "B": cursors[1], "B − A": cursors[1] - cursors[0]}
            digits = 2 if axis.unit == "s" else 4
            self.readout.setText(
                "     ".join(
                    f"{name}: {wording.number(at * axis.factor, digits)} {axis.unit}" for name, at in places.items()
                )
            )
            self.table.show_figures(cursor_rows(sheet, self._units, cursors), CURSOR_TIPS)
        else:
            self.table.show_figures(sheet.table, sheet.tips)
        self._fit_table()

    def _fit_table(self) -> None:
        has_plots = bool(self.canvas.sheet.plots)
        height = min(self.table.height_for_rows(), round(TABLE_SHARE * self.height()))
        self.table.setMinimumHeight(height if has_plots else 0)
        self.table.setMaximumHeight(height if has_plots else 100_000)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_table()

    # Exports

    def fill_export_menu(self, menu: QMenu, sheet: Sheet | None = None) -> None:
        sheet = sheet or self.canvas.sheet
        has_plots = bool(sheet.plots)
        entries: list[tuple[str, str, Callable[[Path], object], bool]] = [
            ("Plot as PNG…", "png", partial(self.export_picture, sheet=sheet), has_plots),
            ("Plot as SVG…", "svg", partial(self.export_picture, sheet=sheet), has_plots),
            (
                "Plotted numbers as CSV…",
                "csv",
                partial(self.export_numbers, sheet=sheet),
                has_plots and not self.jobs.job,
            ),
            ("Table as CSV…", "csv", self.export_table, self.table.shown is not None),
        ]
        menu.clear()
        for text, suffix, write, is_possible in entries:
            action = menu.addAction(text)
            action.setEnabled(is_possible)
            action.triggered.connect(lambda _=False, suffix=suffix, write=write: self._ask_and(suffix, write))

    def export_picture(self, path: Path, sheet: Sheet) -> None:
        size = self.size().expandedTo(LEAST_PICTURE) if sheet is self.canvas.sheet else ONE_PLOT
        exports.write_picture(path, sheet, self.canvas.zoom, size, self._title, self._caption)

    def export_numbers(self, path: Path, sheet: Sheet) -> None:
        zoom, caption = self.canvas.zoom, self._caption

        def write(_: object, report: Report) -> bool:
            exports.write_table(path, exports.PLOTTED, exports.plotted_rows(sheet, zoom, report), caption)
            return True

        self.jobs.show()
        self.jobs.start(write)

    def export_table(self, path: Path) -> None:
        if (table := self.table.shown) is not None:
            caption = "  ·  ".join(
                [self._caption, *[" ".join(self.readout.text().split())] * bool(self.canvas.cursors)]
            )
            exports.write_table(path, list(table.columns), table.itertuples(index=False), caption)

    def _ask_and(self, suffix: str, write: Callable[[Path], object]) -> None:
        def save(path: Path) -> None:
            try:
                write(path)
            except InputError as error:
                self._notify(str(error))

        ask_file(self, "Export", f"{suffix.upper()} (*.{suffix})", save, save_suffix=suffix)

    def _offer_one_plot(self, point: QPoint) -> None:
        if (frame := self.canvas.frame_at(point.toPointF())) is not None:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.fill_export_menu(menu, replace(self.canvas.sheet, plots=[frame.plot]))
            menu.popup(self.canvas.mapToGlobal(point))
