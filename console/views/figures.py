"""What the tabs share: a table of figures, a choice from a list, and a job's progress."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QProgressBar, QTableWidget, QTableWidgetItem, QToolTip, QWidget

from console import wording
from console.theme import font
from console.views.rows import plain_tip
from console.views.widgets import Elided, button, column, row
from engine.forecast.progress import Report
from engine.job import Job

if TYPE_CHECKING:
    from engine.forecast.workers import Workers

LEFT, RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
MEASURES = {  # of a forecast's quality: the heading, and what it means
    "rmse": ("RMS error", "The root of the mean squared error"),
    "mae": ("Mean abs. error", "The mean size of the error"),
    "skill": ("Skill", "1 − squared error / variance: 1 is perfect, and 0 no better than the mean"),
    "coverage": ("Band coverage", "The share of what happened that fell within the 95% band"),
}


class Table(QTableWidget):
    """Read-only text: names to the left, figures to the right. A cell's tooltip says what its column means."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setFont(font(13))
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(23)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)

    def fill(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        names: int = 1,
        tips: Mapping[str, str] | None = None,
    ) -> None:
        """`tips` are by heading. Cells are changed in place, so that the choice and the scroll position stay."""
        self.setColumnCount(len(header))
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels(header)
        for place, heading in enumerate(header):
            side = LEFT if place < names else RIGHT
            if title := self.horizontalHeaderItem(place):
                title.setTextAlignment(side)
                title.setToolTip(plain_tip((tips or {}).get(heading, "")))
            for number, cells in enumerate(rows):
                if (item := self.item(number, place)) is None:
                    self.setItem(number, place, item := QTableWidgetItem())
                item.setText(cells[place])
                item.setTextAlignment(side)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (item := self.itemAt(event.pos())):
            title = self.horizontalHeaderItem(item.column())
            QToolTip.showText(event.globalPos(), plain_tip(item.text()) + (title.toolTip() if title else ""), self)
            return True
        return super().viewportEvent(event)


def figure(measure: str, value: float, channel: str) -> str:
    """One of a score table's measures."""
    if measure == "coverage":
        return wording.UNKNOWN if math.isnan(value) else f"{value:.1%}"
    return wording.number(value, 3) if measure == "skill" else wording.quantity(value, channel, 3)


def chooser(options: Sequence[str], chosen: Callable[[], object] | None = None, tip: str = "") -> QComboBox:
    box = QComboBox()
    box.addItems(options)
    box.setToolTip(tip)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    if chosen is not None:
        box.activated.connect(lambda _: chosen())
    return box


class JobBar(QWidget):
    """One job at a time: its stage, its progress, and a way to stop it. `notify` is told why one failed."""

    def __init__(self, notify: Callable[[str], object] = lambda fault: None) -> None:
        super().__init__()
        self._notify = notify
        self.job: Job[Any] | None = None
        self.text, self._bar = Elided("", 12, "muted"), QProgressBar(textVisible=False)
        self.cancel = button("Cancel", lambda: self.job.cancel() if self.job else None)
        self.setLayout(row((column(self.text, self._bar, spacing=3), 1), self.cancel))
        self._show_running(False)

    def start(self, work: Callable[["Workers", Report], object]) -> None:
        """A file dialog may ask for one while another is running."""
        if self.job is not None:
            self._notify("Wait for the work in hand, or cancel it first")
        else:
            self.job = Job(work)
            self._show_running(True)

    def collect(self) -> Job[Any] | None:
        """The job, once, when it has ended."""
        job = self.job
        if job is None:
            return None
        if job.is_alive:
            self.text.setText("Stopping…" if job.cancelled else job.progress.stage)
            self._bar.setValue(round(100 * job.progress.fraction))
            return None
        self.job = None
        self._show_running(False)
        self.text.setText("" if job.result is not None else "Cancelled" if job.cancelled else "Failed")
        if job.error:
            self._notify(job.error)
        return job

    def _show_running(self, running: bool) -> None:
        self._bar.setVisible(running)
        self.cancel.setVisible(running)
