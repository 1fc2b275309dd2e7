"""Each feed as it arrives, and what is made of them all: for the technician who commissions the sensors."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QTextCursor, QTextOption
from PySide6.QtWidgets import QFrame, QHeaderView, QPlainTextEdit, QStackedLayout, QWidget

from console import feed_wording
from console.feed_wording import FEED_TIPS, IN_USE_TIPS, VALUE_TIPS
from console.theme import font
from console.views.figures import Table
from console.views.widgets import Elided, Panel, button, column, label, row, rule
from engine.feeds.listener import Link
from engine.intake.report import SensorReport


def _table(name: str, widths: Mapping[int, int]) -> Table:
    """By place; the other columns share what is left."""
    table = Table(name)
    table.setColumnCount(max(widths) + 1)
    for place, width in widths.items():
        table.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
        table.setColumnWidth(place, width)
    return table


class Text(QPlainTextEdit):
    """Plain text that can be selected, copied and scrolled."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFont(font(13))
        self.document().setDocumentMargin(0)

    def show_lines(self, lines: list[str] | tuple[str, ...], follow: bool = False) -> None:
        if (text := "\n".join(lines)) != self.toPlainText():
            bar = self.verticalScrollBar()
            top = bar.value()
            self.setPlainText(text)
            if follow:
                self.moveCursor(QTextCursor.MoveOperation.End)
            else:
                bar.setValue(top)


class FeedsPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._report: SensorReport | None = None
        self._links: dict[str, Link] = {}
        self._lines_of = ""  # the feed whose raw lines are shown
        self.absent = label(feed_wording.NO_REPORT, 14, "muted")
        self.absent.setAlignment(Qt.AlignmentFlag.AlignCenter)
        page = QWidget()
        page.setLayout(row((column((self._list(), 2), (self._detail(), 3)), 1), self._summary(), spacing=6))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(Panel(column(self.absent)))
        self._pages.addWidget(page)

    def _list(self) -> Panel:
        self.feeds = _table("Feeds", {1: 80, 2: 230, 3: 80, 4: 80, 5: 110, 6: 90})
        self.feeds.setAlternatingRowColors(False)  # they would hide which is chosen
        self.feeds.itemSelectionChanged.connect(self._show_feed)
        self.count = Elided("", 12, "muted", right=True)
        self.count.setToolTip("The feeds that have sent a good telegram lately")
        return Panel(column(row(label("Feeds", bold=True), (self.count, 1)), self.feeds, margins=(12, 8)))

    def _detail(self) -> Panel:
        self.title, self.notes, self.lines = Elided(bold=True), Text("Notes"), Text("Raw lines")
        self.values = _table("Decoded values", {0: 128})
        self.notes.setToolTip("What is wrong with this feed, and how many telegrams each cause has cost")
        self.lines.setToolTip("The newest telegrams as they arrived, each with the cause if it was rejected")
        self.notes.setFixedHeight(72)
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        fixed.setPixelSize(12)
        self.lines.setFont(fixed)
        self.lines.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        self.hold = button("Hold", self._show_feed, "Keep these lines still, to read or copy them")
        self.hold.setCheckable(True)
        self.title.setFixedHeight(self.hold.sizeHint().height())
        decoded = column(self.title, (self.values, 1), rule(), self.notes)
        raw = column(row(label("Raw lines", bold=True), 1, self.hold), self.lines)
        return Panel(row((decoded, 1), (raw, 1), spacing=18, margins=(12, 8)))

    def _summary(self) -> Panel:
        self.faults = Text("Faults")
        self.in_use = _table("Sensors in use", {0: 80})
        self.in_use.setFixedHeight(124)
        self.in_use.setSelectionMode(Table.SelectionMode.NoSelection)
        self.faults.setToolTip("Each sensor fault that stands now")
        self.checks = {name: Elided(right=True) for name in feed_wording.CHECK_TIPS}
        checks = []
        for name, tip in feed_wording.CHECK_TIPS.items():
            self.checks[name].setToolTip(tip)
            checks.append(row(label(name, role="muted", tip=tip), (self.checks[name], 1)))
        parts = [label("Faults", bold=True), self.faults, label("Sensors in use", bold=True), self.in_use, rule()]
        panel = Panel(column(*parts, *checks, spacing=8, margins=(12, 8)))
        panel.setFixedWidth(370)
        return panel

    def refresh(self, report: SensorReport | None, links: Mapping[str, Link]) -> None:
        """It costs nothing until the report is a new one. A replay has no links."""
        if report is self._report and links == self._links:
            return
        self._report, self._links = report, dict(links)
        self._pages.setCurrentIndex(int(bool(report and report.feeds)))
        self.absent.setText(feed_wording.NO_REPORT if report is None else feed_wording.NO_FEEDS)
        if report is None or not report.feeds:
            return
        rows = [feed_wording.feed_row(feed, links.get(feed.name)) for feed in report.feeds]
        self.feeds.fill(list(FEED_TIPS), rows, 3, FEED_TIPS)
        for number, feed in enumerate(report.feeds):
            if item := self.feeds.item(number, 2):
                item.setFont(font(13, QFont.Weight.Bold if feed.silent else QFont.Weight.Normal))
        self.count.setText(f"{sum(not feed.silent for feed in report.feeds)} of {len(report.feeds)} arriving")
        self.faults.show_lines([f"• {fault.text}" for fault in report.faults] or ["None"])
        self.in_use.fill(list(IN_USE_TIPS), feed_wording.in_use_rows(report), 3, IN_USE_TIPS)
        for name, text in feed_wording.checks(report).items():
            self.checks[name].setText(text)
        if self.feeds.currentRow() < 0:
            self.feeds.selectRow(0)
        self._show_feed()

    def _show_feed(self) -> None:
        if self._report is None or not 0 <= self.feeds.currentRow() < len(self._report.feeds):
            return
        feed = self._report.feeds[self.feeds.currentRow()]
        if feed.name != self._lines_of:
            self.hold.setChecked(False)
        self._lines_of = feed.name
        self.title.setText(feed.name + " (simulated)" * feed.simulated)
        self.values.fill(list(VALUE_TIPS), feed.values or [("", "No current values")], 2, VALUE_TIPS)
        self.notes.show_lines(feed_wording.notes(feed, self._links.get(feed.name)))
        if not self.hold.isChecked():
            self.lines.show_lines(feed.lines or ["Nothing has arrived"], follow=True)
