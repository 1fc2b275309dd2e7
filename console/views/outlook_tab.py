"""The Outlook tab: the next ten minutes of the open record, and the study of a long one."""

import weakref
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from console import wording
from console.views.figures import MEASURES, JobBar, Table, chooser, figure
from console.views.file_dialogs import ask_record
from console.views.plots.canvas import Canvas
from console.views.plots.sheet import TIME, Axis, Plot, Series, Sheet, Style
from console.views.widgets import Elided, Panel, button, column, label, row
from console.watch import Watch
from engine.analysis import BLOCK_S
from engine.forecast.progress import Report
from engine.history import History
from engine.job import Job
from engine.samples import GAP, Array
from engine.sources import open_record

if TYPE_CHECKING:
    from console.window import MainWindow
    from engine.analysis.outlook_blocks import Blocks
    from engine.analysis.outlook_live import LiveOutlook
    from engine.analysis.outlook_study import OutlookStudy
    from engine.forecast.workers import Workers

FIRST_VIEW_S = 1.5 * 86_400  # of a study
STATISTICS = {"mean": "Mean", "max": "Maximum", "min": "Minimum"}
TIPS = {
    title: f"The {title.lower()} that is expected over these ten minutes, ± its 95% band once there is one"
    for title in STATISTICS.values()
}


def _sheet(
    channel: str, time: Axis, measured: tuple[Array, Array], forecast: tuple[Array, Array, Array, Array], style: Style
) -> Sheet:
    """`forecast` is the times, the means, and the band's two ends. A long line can be zoomed."""
    times, mean, lower, upper = forecast
    series = [
        Series("95% band", "instrument", times, upper, "band", width=BLOCK_S, low=lower),
        Series("measured", "text", *measured, style),
        Series("forecast", "instrument", times, mean, style),
    ]
    return Sheet(
        [Plot(time, Axis(wording.channel_title(channel, with_unit=True)), series)],
        link=TIME * (style == "line"),
        keys=[(each.name, each.colour, each.style) for each in (*series[1:], series[0])],
        about="The chosen statistic of each ten minutes, drawn at their middle",
    )


class NextBlock(Panel):
    """From the blocks that ended before the cursor; worked out once a block, off the screen's thread."""

    def __init__(self) -> None:
        self.job: Job[tuple[Blocks, LiveOutlook]] | None = None
        self._asked: tuple[weakref.ref[History], int] | None = None  # while hidden, it must not keep one alive
        self._shown: tuple[Blocks, LiveOutlook] | None = None
        self.title, self.note = Elided("", 13, bold=True), Elided("", 12, "muted")
        self.chart, self.table = Canvas("Outlook"), Table("These ten minutes")
        self.title.setToolTip("Counted from the start of the record or the operation")
        self.note.setToolTip("The band is sized by the errors of this record's earlier outlooks")
        self._statistic = chooser(list(STATISTICS.values()), self._draw)
        self._statistic.setCurrentIndex(2)
        self.table.itemSelectionChanged.connect(self._draw)
        heading = row((self.title, 1), self._statistic)
        super().__init__(column(heading, self.note, (self.chart, 2), (self.table, 3), margins=(12, 8)))

    def refresh(self, watch: Watch | None) -> None:
        history, now_s = (watch.history, watch.now_s) if watch else (None, 0.0)
        blocks = int(now_s // BLOCK_S)
        wanted = (weakref.ref(history), blocks) if history and blocks else None
        span = f"{wording.clock(blocks * BLOCK_S)} to {wording.clock((blocks + 1) * BLOCK_S)}"
        self.title.setText(f"These ten minutes, {span}")
        if wanted is None or wanted != self._asked:
            self._show(None, "Working…" if blocks else "The first outlook comes after ten minutes of data")
        if self.job is not None and not self.job.is_alive:
            if wanted == self._asked:
                self._show(self.job.result, self.job.error)
            else:
                self._asked = None
            self.job = None
        if self.job is None and wanted != self._asked:
            self._asked = wanted
            if history and wanted:
                self.job = Job(lambda *_: _outlook(history, blocks * BLOCK_S))

    def _show(self, result: "tuple[Blocks, LiveOutlook] | None", otherwise: str) -> None:
        if result is None:
            self.note.setText(otherwise)
            if self._shown is None:
                return
        self._shown = result
        outlooks = {channel: result[1].channels[channel] for channel in self._channels()} if result else {}
        rows = [
            [wording.channel_title(name), one.model, *map(wording.plus_minus, one.expected, one.half_width, [name] * 3)]
            for name, one in outlooks.items()
        ]
        if first := next(iter(outlooks.values()), None):
            self.note.setText(
                f"No band yet: it needs 19 outlooks that have come true, and has {first.judged}"
                if np.isnan(first.half_width).all()
                else f"The 95% band rests on the last {first.judged} outlooks. It raises no alarm"
            )
        self.table.fill(["Channel", "Model", *TIPS], rows, 2, TIPS)
        self.table.horizontalHeader().setSectionResizeMode(1, self.table.horizontalHeader().ResizeMode.ResizeToContents)
        self._draw()

    def _channels(self) -> list[str]:
        return sorted(self._shown[0].channels, key=lambda name: name != GAP) if self._shown else []

    def _draw(self) -> None:
        if self._shown is None:
            self.chart.show_sheet(Sheet())
            return
        (blocks, outlook), statistic = self._shown, self._statistic.currentIndex()
        channel = self._channels()[min(max(self.table.currentRow(), 0), len(blocks.channels) - 1)]
        times, following = (np.arange(len(blocks) + 1) + 0.5) * BLOCK_S, outlook.channels[channel]
        expected, half = following.expected[[statistic]], following.half_width[[statistic]]
        measured = times[:-1], blocks.values[:, blocks.channels.index(channel), statistic]
        hours = Axis("Hours into the record", factor=1 / 3600, span=(0, times[-1] + BLOCK_S))
        forecast = times[-1:], expected, expected - half, expected + half
        self.chart.show_sheet(_sheet(channel, hours, measured, forecast, "marked"))


def _outlook(history: History, until_s: float) -> "tuple[Blocks, LiveOutlook]":
    from engine.analysis.outlook_blocks import BlockCollector, check_length
    from engine.analysis.outlook_live import live_outlook

    check_length("The record", until_s)
    collector = BlockCollector(history.channels, history.period_s)
    for start_s in np.arange(0, until_s, 3600):
        collector.add(history.samples(start_s, min(start_s + 3600, until_s) - 1e-6))
    blocks = collector.blocks(until_s)
    return blocks, live_outlook(blocks)


class Study(Panel):
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._subject = window, ""
        self._study: OutlookStudy | None = None
        self.jobs, self.chart, self.table = JobBar(window.show_notice), Canvas("Study"), Table("Scores")
        self.open = button("Study a record…", self._ask, "It needs at least 37 hours; a row in ten minutes is enough")
        self.note = Elided("bnn beside lstm, ann and persistence, scored on a long record's last 20%", 12, "muted")
        self.note.setToolTip("The input length is how many earlier blocks the networks are given")
        self._channel, self._statistic = chooser((), self._draw), chooser(list(STATISTICS.values()), self._draw)
        heading = row(label("A long record", bold=True), 1, self._channel, self._statistic)
        self._empty = label("Study a record of 37 hours or more, to see how well\neach model foresees it", 14, "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setToolTip(self.open.toolTip())
        body = (self.note, (self._empty, 1), (self.chart, 3), (self.table, 1), row(self.open, (self.jobs, 1)))
        super().__init__(column(heading, *body, margins=(12, 8)))
        self.table.setMinimumHeight(125)
        self._draw()

    def _ask(self) -> None:
        ask_record(self._window, self.start)

    def start(self, path: Path) -> None:
        site = self._window.site

        def study(workers: "Workers", report: Report) -> "tuple[OutlookStudy, str]":
            from engine.analysis.outlook_study import study_outlook

            record = open_record(path, site)
            own = record.site or site
            return study_outlook(record, own, workers, report=report), wording.record_title(record, own)

        self.jobs.start(study)

    def refresh(self) -> None:
        if (ended := self.jobs.collect()) and ended.result is not None:
            self._study, self._subject = ended.result
            self._channel.clear()
            for channel in ended.result[0].input_lengths:
                self._channel.addItem(wording.channel_title(channel), channel)
            self._draw()
            end_s = float(ended.result[0].series["time_s"].max())
            self.chart.zoom_to((end_s - FIRST_VIEW_S, end_s))
        self.open.setEnabled(self.jobs.job is None)

    def _draw(self) -> None:
        self._empty.setVisible(self._study is None)
        for part in (self._channel, self._statistic, self.chart, self.table):
            part.setVisible(self._study is not None)
        if self._study is None:
            return
        channel, statistic = self._channel.currentData(), list(STATISTICS)[self._statistic.currentIndex()]
        scores, series = (
            table[(table["channel"] == channel) & (table["statistic"] == statistic)]
            for table in (self._study.scores, self._study.series)
        )
        self.note.setText(f"{self._subject}; bnn is drawn; input length {self._study.input_lengths[channel]}")
        drawn = series[series["model"] == "bnn"]
        times, observed, mean, lower, upper = drawn[["time_s", "observed", "mean", "lower", "upper"]].to_numpy(float).T
        days = Axis("Days into the record", factor=1 / 86_400, span=(times[0] - BLOCK_S, times[-1] + BLOCK_S))
        self.chart.show_sheet(_sheet(channel, days, (times, observed), (times, mean, lower, upper), "line"))
        rows = [[row["model"], *(figure(m, row[m], channel) for m in MEASURES)] for row in scores.to_dict("records")]
        tips = dict(MEASURES.values())
        self.table.fill(["Model", *tips], rows, tips=tips)


class OutlookTab(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self.next_block, self.study = window, NextBlock(), Study(window)
        for panel in (self.next_block, self.study):
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(row((self.next_block, 6), (self.study, 5), spacing=6))

    def refresh(self) -> None:
        self.next_block.refresh(self._window.watch)
        self.study.refresh()
