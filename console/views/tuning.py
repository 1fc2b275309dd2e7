"""Tuning by evidence: what the gap's alarms would have done on a record, at each sensitivity."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDoubleSpinBox, QHeaderView, QWidget

from console import wording
from console.tuning_wording import BREACH_HEADER, BREACH_TIPS, TRIAL_HEADER, TRIAL_TIPS, breach_cells, trial_cells
from console.views.figures import JobBar, Table
from console.views.file_dialogs import ask_record
from console.views.plots.canvas import Canvas
from console.views.widgets import Elided, Panel, Segments, button, column, label, paragraph, row
from engine.forecast.progress import Report
from engine.records.record import Record
from engine.site import Site
from engine.sources import open_record

if TYPE_CHECKING:
    from console.window import MainWindow
    from engine.analysis.tuning import Tuning
    from engine.forecast.workers import Workers

INVITATION = "Score a record to see how early each setting would have warned, and how often for nothing."


class TuningPanel(QWidget):
    """It changes no setting: the site file does."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._lead_s, self._site_limit_m = window, 8.0, 0.0
        self.tuning: Tuning | None = None

        self.jobs = JobBar(window.show_notice)
        self.limit = QDoubleSpinBox(suffix=" m", singleStep=0.1, minimum=0.01)
        self.limit.setToolTip("The gap's limit, for this scoring only. One nearer the gap at rest gives more breaches")
        self.limit.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.limit.setAccessibleName("Limit")
        self.score_open = button("Score the open record", self._score_open, "All of it, wherever the replay is")
        self.score_file = button("Score a file…", self._ask_file, "A record or a recording, at full scale")
        self.title, self.summary = Elided("Tuning by evidence", 13, bold=True), paragraph(INVITATION, 12, "muted")
        self.title.setToolTip("The record that was scored, its site and its scale")
        self.summary.setToolTip("How the site's own settings did. Each figure is explained in the table below")
        controls = row(self.score_open, self.score_file, label("  Limit", 12, "muted"), self.limit, (self.jobs, 1))
        top = Panel(row((column(self.title, self.summary, spacing=2), 1), (controls, 1), spacing=16, margins=(12, 6)))

        self.chart = Canvas("Trade-off")
        self.leads = Segments("Lead", {8.0: "8 s", 16.0: "16 s"}, self._choose_lead, "The lead that counts as warned")
        self.leads.show_choice(self._lead_s)
        heading = row(label("Trade-off", bold=True), 1, self.leads)
        trade_off = Panel(column(heading, (self.chart, 1), margins=(12, 8)))

        self.breaches, self._chosen = Table("Breaches"), Elided("", 12, "muted")
        self._chosen.setToolTip("The rule and setting that are chosen in the table below")
        heading = row(label("Breaches", bold=True), (self._chosen, 1))
        listed = Panel(column(heading, (self.breaches, 1), margins=(12, 8)))

        self.table = Table("Rules and settings")
        self.table.currentCellChanged.connect(lambda number, *_: self._choose_trial(number))
        trials = Panel(column((self.table, 1), margins=(12, 8)))
        self.setLayout(column(top, (row((trade_off, 3), (listed, 2), spacing=6), 1), (trials, 1)))

    @property
    def _site(self) -> Site:
        """The watch's, which a recording brings with it."""
        return self._window.watch.site if self._window.watch else self._window.site

    def _open_record(self) -> Record | None:
        return self._window.watch.record if self._window.watch else None

    def _score_open(self) -> None:
        if (record := self._open_record()) is not None:
            self._start(lambda: record, self._site)

    def _ask_file(self) -> None:
        ask_record(self._window, self.start_on_file)

    def start_on_file(self, path: Path) -> None:
        self._start(partial(open_record, path, self._window.site), self._window.site)

    def _start(self, read: Callable[[], Record], site: Site) -> None:
        self.refresh()
        limit_m = None if self.limit.value() == round(self._site_limit_m, 2) else self.limit.value()

        def work(workers: "Workers", report: Report) -> tuple[str, "Tuning"]:
            from engine.analysis.tuning import tune

            record = read()
            own = record.site or site
            return wording.record_title(record, own), tune(record, own, workers, report, limit_m)

        self.jobs.start(work)

    def refresh(self) -> None:
        gap = self._site.gap
        self.limit.setMaximum(gap.at_rest_m - 0.01)
        if gap.limit_m != self._site_limit_m:
            self._site_limit_m = gap.limit_m
            self.limit.setValue(gap.limit_m)
        if (ended := self.jobs.collect()) and ended.result is not None:
            self._show(*ended.result)
        idle = self.jobs.job is None
        self.score_open.setEnabled(idle and self._open_record() is not None)
        self.score_file.setEnabled(idle)
        self.limit.setEnabled(idle)

    def _show(self, title: str, tuning: "Tuning") -> None:
        self.tuning = tuning
        self.title.setText(title)
        self.summary.setText(tuning.summary())
        self.table.fill(TRIAL_HEADER, [trial_cells(trial) for trial in tuning.trials], 2, TRIAL_TIPS)
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        number = [trial.is_site for trial in tuning.trials].index(True)
        self.table.selectRow(number)
        self._choose_trial(number)
        self._choose_lead(self._lead_s)

    def _choose_trial(self, number: int) -> None:
        if self.tuning is not None and number >= 0:
            trial = self.tuning.trials[number]
            self._chosen.setText(f"{trial.rule}, {trial.setting}")
            self.breaches.fill(BREACH_HEADER, breach_cells(trial, self.tuning.limit_m), tips=BREACH_TIPS)

    def _choose_lead(self, lead_s: float) -> None:
        self._lead_s = lead_s
        if self.tuning is not None:
            from console.views.tuning_chart import trade_off  # its imports came with the job

            self.chart.show_sheet(trade_off(self.tuning, lead_s))
