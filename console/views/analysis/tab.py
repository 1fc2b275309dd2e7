"""The Analysis tab: records and views to the left, the chosen view to the right."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from console.file_commands import MODEL_FILES
from console.theme import Palette, palette
from console.views.analysis.catalogue import VIEWS, View
from console.views.analysis.controls import Controls, ScaleSwitch, menu_button, offer
from console.views.analysis.lists import ViewList
from console.views.analysis.page import Page
from console.views.analysis.records_panel import RecordsPanel
from console.views.analysis.selection import BOTH, Selection, Shown, channel_groups
from console.views.figures import JobBar
from console.views.file_dialogs import ask_file
from console.views.plots.sheet import Sheet
from console.views.rows import plain_tip
from console.views.widgets import Elided, Panel, button, column, label, row, rule
from engine.errors import InputError
from engine.forecast.progress import Report

if TYPE_CHECKING:
    from console.window import MainWindow
    from engine.forecast.workers import Workers

SIDE_PIXELS = 228


class AnalysisTab(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self._palette: Palette | None = None
        self.records, self.views = RecordsPanel(window, self.show_view), ViewList(self.show_view)
        side = Panel(column((self.records, 1), rule(), self.views, spacing=4, margins=(6, 6)))
        side.setFixedWidth(SIDE_PIXELS)

        self.page, self.jobs = Page(window.show_notice), JobBar(window.show_notice)
        self.title, self.caption = label("", 15, bold=True), Elided("", 12, "muted")
        self.scale = ScaleSwitch(self.show_view)
        self.controls = Controls(self.show_view, self.run_models, self._ask_for_coupling)
        export = menu_button("Export", "This view's plots or table. For one plot alone, right-click it", {})
        export.menu().aboutToShow.connect(partial(self.page.fill_export_menu, export.menu()))
        self.report = button("Report…", self._open_report, "An HTML or PDF report of the folder or record last added")
        heading = row(self.title, (self.caption, 1), self.scale, export, self.report, spacing=10)
        tools = row(self.controls, (self.jobs, 1), self.page.tools, spacing=14)
        main = Panel(column(heading, tools, (self.page, 1), spacing=4, margins=(12, 6)))
        self.setLayout(row(side, (main, 1), spacing=6))
        self.setAcceptDrops(True)

    def refresh(self) -> None:
        self.records.refresh()
        self.page.refresh()
        ended = self.jobs.collect()
        if is_restyled := self._palette is not palette():
            self._palette = palette()
            self.records.list.restyle()
            self.views.restyle()
        if ended or is_restyled:
            self.show_view()

    def show_view(self) -> None:
        """After any change of choice."""
        title, controls = self.views.title, self.controls
        view = VIEWS[title]
        self.records.show_entries()
        self.title.setText(title)
        records = self._records_for(view)
        for control in (controls.run, controls.train, controls.open):
            control.setEnabled(self.jobs.job is None)
        self.jobs.text.setVisible(self.jobs.job is not None or view.about == "one")
        if not records:
            self.caption.setText("")
            controls.show_only((), 1.0)
            self.page.show_sheet(Sheet(note=self._why_nothing()))
            return

        from engine.analysis.scale_units import Units

        self.scale.follow([each.studied.record.scale for each in records])
        groups, units = channel_groups(records), Units(self.scale.scale)
        box = controls.compared if view.about == "all" else controls.channels
        offer(box, [group for group in groups if view.about != "all" or group != BOTH])
        controls.show_only(view.controls.split(), units.time.factor)
        options = controls.options | {"horizon": str(controls.horizon.currentIndex())}
        chosen = Selection(records, groups.get(box.currentText(), ()), units, options, controls.models)
        try:
            sheet = view.sheet(chosen)
        except InputError as error:
            sheet = Sheet(note=str(error))
        if sheet.plots:
            undrawn = chosen.undrawn(sheet) if view.about == "ticked" else ""
            sheet = replace(
                sheet, note=" ".join(filter(None, (sheet.note, undrawn, chosen.left_out()))), about=view.tip
            )
        self.caption.setText(chosen.caption(named=len(records) == 1))
        self.caption.setToolTip(plain_tip(chosen.caption(named=True)))
        self.page.show_sheet(sheet, units, title, chosen.caption(named=True))

    def _records_for(self, view: View) -> list[Shown]:
        shelf = self.records.shelf
        if view.about == "all" or ("which" in view.controls and self.controls.options["which"] == "All records"):
            return Shown.of(shelf.ready)
        ticked = Shown.of(shelf.ticked)
        offer(self.controls.record, [each.name for each in ticked])
        return [ticked[self.controls.record.currentIndex()]] if ticked and view.about == "one" else ticked

    def _why_nothing(self) -> str:
        shelf = self.records.shelf
        if shelf.waiting or shelf.folders:
            return "Reading…"
        return "Tick a record in the list." if shelf.ready else "Add files or a folder of tests, or drop them here."

    def run_models(self) -> None:
        for record in self._records_for(VIEWS["Skill"]):
            self._start(partial(record.studied.run_models, self.controls.models))

    def find_coupling(self, path: Path | None) -> None:
        """From a saved model, or else from one trained now."""
        if not self.records.shelf.ticked:
            return
        studied = self._records_for(VIEWS["Coupling weights"])[0].studied

        def find(workers: "Workers", report: Report) -> bool:
            from engine.analysis.coupling import saved_coupling, trained_coupling

            subject = studied.record, studied.site, workers
            studied.coupling = saved_coupling(path, *subject) if path else trained_coupling(*subject, report)
            return True

        self._start(find)

    def _ask_for_coupling(self, saved: bool) -> None:
        if saved:
            ask_file(self, "Open a mac-net model", MODEL_FILES, self.find_coupling)
        else:
            self.find_coupling(None)

    def _start(self, work: Callable[["Workers", Report], bool]) -> None:
        self.jobs.start(work)
        self.show_view()

    def _open_report(self) -> None:
        from console.views.report_dialog import ReportDialog

        ReportDialog(self._window, self.records.shelf.source, self.records.shelf.source_scale).show()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._window.dragEnterEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.records.add(Path(url.toLocalFile()))
