"""Tuning by evidence: what the gap's alarms would have done on a record, at each sensitivity."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDoubleSpinBox, QHeaderView, QWidget

from console import wording
from console.tuning_wording import BREACH_HEADER, FIGURES, TRIAL_HEADER, breach_cells, trial_cells
from console.views.figures import JobBar, Table
from console.views.file_dialogs import ask_record
from console.views.tuning_chart import TradeOffChart
from console.views.widgets import Elided, Key, Panel, Segments, button, column, label, row
from engine.forecast.progress import Report
from engine.job import Job
from engine.records.record import Record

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

        self.jobs, self.limit = JobBar(), QDoubleSpinBox(suffix=" m", singleStep=0.1, minimum=0.01)
        self.limit.setToolTip("The gap's limit, for this scoring only. One nearer the gap at rest gives more breaches")
        self.limit.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.limit.setAccessibleName("Limit")
        self.score_open = button("Score the open record", self._score_open, "All of it, wherever the replay is")
        self.score_file = button("Score a file…", self._ask_file, "A record or a recording, at full scale")
        self.title, self.summary = Elided("Tuning by evidence", 13, bold=True), label(INVITATION, 12, "muted")
        self.summary.setWordWrap(True)
        controls = row(self.score_open, self.score_file, label("  Limit", 12, "muted"), self.limit, (self.jobs, 1))
        top = Panel(row((column(self.title, self.summary, spacing=2), 1), (controls, 1), spacing=16, margins=(12, 6)))

        self.chart = TradeOffChart()
        self.leads = Segments("Lead", {8.0: "8 s", 16.0: "16 s"}, self._choose_lead, "The lead that counts as warned")
        self.leads.show_choice(self._lead_s)
        keys = (
            Key("instrument"), label("Gapwatch", 12, "muted"), Key("text"), label("plain threshold", 12, "muted"),
            label("■ published rule", 12, "muted"),
        )  # fmt: skip
        heading = row(label("Trade-off", bold=True), *keys, 1, self.leads)
        trade_off = Panel(column(heading, (self.chart, 1), margins=(12, 8)))

        self.breaches, self._chosen = Table(), Elided("", 12, "muted")
        heading = row(label("Breaches", bold=True), (self._chosen, 1))
        listed = Panel(column(heading, (self.breaches, 1), margins=(12, 8)))

        self.table = Table()
        self.table.setToolTip("Choose a row to list its leads. A site's chances are under [alarms] in its file")
        self.table.currentCellChanged.connect(lambda number, *_: self._choose_trial(number))
        trials = Panel(column((self.table, 1), margins=(12, 8)))
        self.setLayout(column(top, (row((trade_off, 3), (listed, 2), spacing=6), 1), (trials, 1)))

    def _open_record(self) -> Record | None:
        return self._window.watch.record if self._window.watch else None

    def _score_open(self) -> None:
        if (record := self._open_record()) is not None:
            self._start(lambda: record)

    def _ask_file(self) -> None:
        ask_record(self._window, self.start_on_file)

    def start_on_file(self, path: Path) -> None:
        site = self._window.site

        def read() -> Record:
            from engine.sources import open_record

            return open_record(path, site)

        self._start(read)

    def _start(self, read: Callable[[], Record]) -> None:
        self.refresh()
        site = self._window.site
        limit_m = None if self.limit.value() == round(site.gap.limit_m, 2) else self.limit.value()

        def work(workers: "Workers", report: Report) -> tuple[str, "Tuning"]:
            from engine.analysis.tuning import tune

            record = read()
            return wording.record_title(record, site), tune(record, site, workers, report, limit_m)

        if self.jobs.job is None:
            self.jobs.start(Job(work))

    def refresh(self) -> None:
        gap = self._window.site.gap
        self.limit.setMaximum(gap.at_rest_m - 0.01)
        if gap.limit_m != self._site_limit_m:
            self._site_limit_m = gap.limit_m
            self.limit.setValue(gap.limit_m)
        if ended := self.jobs.collect():
            if ended.error:
                self._window.show_notice(ended.error)
            if ended.result is not None:
                self._show(*ended.result)
        idle = self.jobs.job is None
        self.score_open.setEnabled(idle and self._open_record() is not None)
        self.score_file.setEnabled(idle)
        self.limit.setEnabled(idle)

    def _show(self, title: str, tuning: "Tuning") -> None:
        self.tuning = tuning
        self.title.setText(title)
        self.summary.setText(tuning.summary())
        self.table.fill(TRIAL_HEADER, [trial_cells(trial) for trial in tuning.trials], names=2)
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        for place, (_, _, meaning) in enumerate(FIGURES.values(), 2):
            if heading := self.table.horizontalHeaderItem(place):
                heading.setToolTip(meaning)
        number = [trial.is_site for trial in tuning.trials].index(True)
        self.table.selectRow(number)
        self._choose_trial(number)
        self._choose_lead(self._lead_s)

    def _choose_trial(self, number: int) -> None:
        if self.tuning is not None and number >= 0:
            trial = self.tuning.trials[number]
            self._chosen.setText(f"{trial.rule}, {trial.setting}")
            self.breaches.fill(BREACH_HEADER, breach_cells(trial, self.tuning.limit_m))

    def _choose_lead(self, lead_s: float) -> None:
        self._lead_s = lead_s
        if self.tuning is not None:
            self.chart.show_tuning(self.tuning, lead_s)
