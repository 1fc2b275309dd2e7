"""The Models tab: train and save a model on the open record, or score several beside each other."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from console import wording
from console.file_commands import MODEL_FILES
from console.views.figures import Chart, JobBar, Table, chooser, figure
from console.views.file_dialogs import ask_file
from console.views.widgets import Elided, Key, Panel, Segments, button, column, label, row, rule
from engine.forecast.models import HYBRID, MODEL_NAMES
from engine.forecast.progress import Report
from engine.forecast.protocol import HORIZONS_S
from engine.job import Job

if TYPE_CHECKING:
    import pandas as pd

    from console.window import MainWindow
    from engine.forecast.workers import Workers

MEASURES = {"rmse": "RMS error", "mae": "Mean absolute error", "skill": "Skill", "coverage": "Band coverage"}
EXPLANATION = (
    "A published model learns from the first 70% of the open record; hybrid learns from all of it as it goes. "
    "Scores are from the last 30%, whatever the replay has reached."
)


class ModelsTab(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._measure = window, "rmse"
        self._scores: pd.DataFrame | None = None
        self._subject, self._saving = "", Path()
        self.saved: Path | None = None

        self.model, self.seed, self.jobs = chooser(MODEL_NAMES), QSpinBox(), JobBar()
        self.seed.setMaximum(10**9)
        self.model.setCurrentText("sl-nn")
        self.train = button("Train and save…", self._ask_to_train)
        self.score = button("Score beside hybrid", self.start_scoring, "And beside persistence; nothing is saved")
        self.draw = button("Draw the saved model on the watch", self._draw_saved)
        form = QFormLayout()
        form.addRow("Model", self.model)
        form.addRow("Seed", self.seed)
        explanation = label(EXPLANATION, 12, "muted")
        explanation.setWordWrap(True)
        controls = (form, row(self.train, self.score), self.jobs, self.draw, rule(), explanation, 1)
        left = Panel(column(label("Train", bold=True), *controls, spacing=10, margins=(14, 10)))
        left.setFixedWidth(340)

        self.losses, self._loss_note = Chart("Epoch"), Elided("Drawn while a network trains", 12, "muted", right=True)
        keys = Key("text"), label("training", 12, "muted"), Key("instrument"), label("validation", 12, "muted")
        heading = row(label("Loss", bold=True), *keys, (self._loss_note, 1))
        curves = Panel(column(heading, (self.losses, 1), margins=(12, 8)))

        self.table, self.title = Table(), Elided("None yet", 12, "muted")
        self.measures = Segments("", MEASURES, self._choose_measure)
        self.measures.show_choice(self._measure)
        heading = row(label("Scores", bold=True), (self.title, 1), self.measures)
        scores = Panel(column(heading, (self.table, 1), margins=(12, 8)))
        self.setLayout(row(left, (column((curves, 2), (scores, 3)), 1), spacing=6))

    def _ask_to_train(self) -> None:
        ask_file(self._window, "Save the model as", MODEL_FILES, self.start_training, save_suffix="safetensors")

    def start_training(self, path: Path) -> None:
        if (watch := self._window.replay) is None:
            return
        name, seed = self.model.currentText(), self.seed.value()

        def train(workers: "Workers", report: Report) -> "pd.DataFrame":
            from engine.analysis.training import train_model

            result = train_model(name, watch.site, watch.record, path, workers, seed=seed, report=report)
            return result.scores.assign(model=name)

        self._saving, self._subject = path, wording.record_title(watch.record, watch.site)
        self.jobs.start(Job(train))

    def start_scoring(self) -> None:
        if (watch := self._window.replay) is None:
            return
        names, seed = (HYBRID, self.model.currentText()), self.seed.value()

        def score(workers: "Workers", report: Report) -> "pd.DataFrame":
            from engine.analysis.evaluation import evaluate

            return evaluate([watch.record], names, watch.site, workers, seed=seed, report=report)

        self._saving, self._subject = Path(), wording.record_title(watch.record, watch.site)
        self.jobs.start(Job(score))

    def refresh(self) -> None:
        if (job := self.jobs.job) is not None:
            epochs = job.epochs[:]
            numbers = [epoch.epoch for epoch in epochs]
            self.losses.first.setData(numbers, [epoch.training_loss for epoch in epochs])
            self.losses.second.setData(numbers, [epoch.validation_loss for epoch in epochs])
            self.losses.getPlotItem().setVisible(bool(epochs))
            self._loss_note.setText("" if epochs else "Only the published networks train in epochs")
        if ended := self.jobs.collect():
            self._window.show_notice(ended.error)
            if ended.result is not None:
                self._scores = ended.result
                self.title.setText(self._subject)
                self._choose_measure(self._measure)
                if self._saving.name:
                    self.saved = self._saving
                    self.jobs.text.setText(f"Saved {self.saved.name}")
        for control in (self.train, self.score):
            control.setEnabled(self.jobs.job is None and self._window.replay is not None)
        self.draw.setVisible(self.saved is not None)

    def _draw_saved(self) -> None:
        self._window.compare(str(self.saved))
        self._window.choose(tab="Watch")

    def _choose_measure(self, measure: str) -> None:
        self._measure = measure
        if self._scores is None:
            return
        rows = []
        for channel in sorted(self._scores["channel"].unique(), key=lambda name: name != "gap_m"):
            for model, scores in self._scores[self._scores["channel"] == channel].groupby("model", sort=False):
                figures = (figure(measure, value, channel) for value in scores.sort_values("horizon_s")[measure])
                rows.append([wording.channel_title(channel), str(model), *figures])
        self.table.fill(["Channel", "Model", *(f"{horizon:g} s" for horizon in HORIZONS_S)], rows, names=2)
