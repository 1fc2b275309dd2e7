"""The Models tab: train and save a model on the open record, or score several beside each other."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from console import wording
from console.file_commands import MODEL_FILES
from console.views.figures import MEASURES, JobBar, Table, chooser, figure
from console.views.file_dialogs import ask_file
from console.views.plots.canvas import Canvas
from console.views.plots.sheet import Axis, Plot, Series, Sheet
from console.views.widgets import Elided, Panel, Segments, button, column, label, paragraph, row, rule
from engine.forecast.models import HYBRID, MODEL_NAMES
from engine.forecast.progress import Progress, Report
from engine.forecast.protocol import HORIZONS_S
from engine.samples import GAP

if TYPE_CHECKING:
    import pandas as pd

    from console.window import MainWindow
    from engine.forecast.workers import Workers

EXPLANATION = (
    "A published model learns from the first 70% of the open record; hybrid learns from all of it as it goes. "
    "Scores are from the last 30%, whatever the replay has reached."
)
NO_RECORD = "It needs a record or a recording to be open in this window"


class ModelsTab(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._measure = window, "rmse"
        self._scores: pd.DataFrame | None = None
        self._epochs_drawn = -1
        self.saved: Path | None = None

        self.model, self.jobs = chooser(MODEL_NAMES), JobBar(window.show_notice)
        self.seed = QSpinBox(maximum=10**9)
        self.seed.setToolTip("The same seed gives the same model from the same record")
        self.model.setCurrentText("sl-nn")
        self.train = button("Train and save…", self._ask_to_train, NO_RECORD)
        self.score = button("Score beside hybrid", self.start_scoring, "And beside persistence; nothing is saved")
        self.draw = button("Draw the saved model on the watch", self._draw_saved)
        form = QFormLayout()
        form.addRow("Model", self.model)
        form.addRow("Seed", self.seed)
        explanation = paragraph(EXPLANATION, 12, "muted")
        controls = (form, row(self.train, self.score), self.jobs, self.draw, rule(), explanation, 1)
        left = Panel(column(label("Train", bold=True), *controls, spacing=10, margins=(14, 10)))
        left.setFixedWidth(340)

        self.losses = Canvas("Loss")
        self.losses.show_sheet(_losses([]))
        curves = Panel(column(label("Loss", bold=True), (self.losses, 1), margins=(12, 8)))

        self.table, self.title = Table("Scores"), Elided("None yet", 12, "muted")
        self.title.setToolTip("The record that was scored, its site and its scale")
        self.measures = Segments("", {name: title for name, (title, _) in MEASURES.items()}, self._choose_measure)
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

        def train(workers: "Workers", report: Report) -> "tuple[pd.DataFrame, str, Path]":
            from engine.analysis.training import train_model

            result = train_model(name, watch.site, watch.record, path, workers, seed=seed, report=report)
            return result.scores.assign(model=name), wording.record_title(watch.record, watch.site), path

        self.jobs.start(train)

    def start_scoring(self) -> None:
        if (watch := self._window.replay) is None:
            return
        names, seed = (HYBRID, self.model.currentText()), self.seed.value()

        def score(workers: "Workers", report: Report) -> "tuple[pd.DataFrame, str, None]":
            from engine.analysis.evaluation import evaluate

            scores = evaluate([watch.record], names, watch.site, workers, seed=seed, report=report)
            return scores, wording.record_title(watch.record, watch.site), None

        self.jobs.start(score)

    def refresh(self) -> None:
        if (job := self.jobs.job) is not None and len(epochs := job.epochs[:]) != self._epochs_drawn:
            self._epochs_drawn = len(epochs)
            self.losses.show_sheet(_losses(epochs))
        if ended := self.jobs.collect():
            self._epochs_drawn = -1
            if ended.result is not None:
                self._scores, subject, saved = ended.result
                self.title.setText(subject)
                self._choose_measure(self._measure)
                if saved is not None:
                    self.saved = saved
                    self.jobs.text.setText(f"Saved {saved.name}")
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
        for channel in sorted(self._scores["channel"].unique(), key=lambda name: name != GAP):
            for model, scores in self._scores[self._scores["channel"] == channel].groupby("model", sort=False):
                figures = (figure(measure, value, channel) for value in scores.sort_values("horizon_s")[measure])
                rows.append([wording.channel_title(channel), str(model), *figures])
        tips = {f"{horizon:g} s": f"{MEASURES[measure][1]}, {horizon:g} s ahead" for horizon in HORIZONS_S}
        self.table.fill(["Channel", "Model", *tips], rows, 2, tips)


def _losses(epochs: list[Progress]) -> Sheet:
    if not epochs:
        return Sheet(note="Drawn while a published network trains")
    number, *losses = np.array([(each.epoch, each.training_loss, each.validation_loss) for each in epochs], float).T
    lines = [
        Series(name, colour, number, loss, "marked")
        for name, colour, loss in zip(("training", "validation"), ("text", "instrument"), losses, strict=True)
    ]
    plot = Plot(Axis("Epoch", span=(0, max(10, number.max() + 1))), Axis(), lines)
    about = "What the network minimises, after each epoch: on the part that it learns from, and on one held back"
    return Sheet([plot], keys=[(line.name, line.colour, line.style) for line in lines], about=about)
