"""Each feed as it arrives, and what is made of them all: for the technician who commissions the sensors."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QTextCursor, QTextOption
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QStackedLayout, QTableWidgetItem, QWidget

from console import feed_wording
from console.theme import font
from console.views.figures import Table
from console.views.widgets import Elided, Panel, button, column, label, row, rule
from engine.feeds.listener import Link
from engine.intake.report import SensorReport


class LiveTable(Table):
    """Its cells are changed in place, so that the selection and the scroll position stay."""

    def __init__(self, header: list[str], names: int, widths: Mapping[int, int], name: str) -> None:
        """Columns with no width share what is left."""
        super().__init__()
        self._names = names
        self.fill(header, [], names)
        self.setAccessibleName(name)
        for place, width in widths.items():
            self.horizontalHeader().setSectionResizeMode(place, self.horizontalHeader().ResizeMode.Fixed)
            self.setColumnWidth(place, width)

    def show_rows(self, rows: list[list[str]]) -> None:
        self.setRowCount(len(rows))
        for number, cells in enumerate(rows):
            for place, text in enumerate(cells):
                if (item := self.item(number, place)) is None:
                    item = QTableWidgetItem()
                    side = Qt.AlignmentFlag.AlignLeft if place < self._names else Qt.AlignmentFlag.AlignRight
                    item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                    self.setItem(number, place, item)
                item.setText(text)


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
        header = ["Feed", "Vessel", "State", "Rate", "Age", "Good", "Rejected"]
        self.feeds = LiveTable(header, 3, {1: 80, 2: 230, 3: 80, 4: 80, 5: 110, 6: 90}, "Feeds")
        self.feeds.setAlternatingRowColors(False)  # they would hide which is chosen
        self.feeds.setToolTip("Choose a feed to see its values. Age is that of its newest good telegram")
        self.feeds.itemSelectionChanged.connect(self._show_feed)
        self.count = Elided("", 12, "muted", right=True)
        return Panel(column(row(label("Feeds", bold=True), (self.count, 1)), self.feeds, margins=(12, 8)))

    def _detail(self) -> Panel:
        self.title, self.notes, self.lines = Elided(bold=True), Text("Notes"), Text("Raw lines")
        self.values = LiveTable(["Quantity", "As the sensor sends it"], 2, {0: 128}, "Decoded values")
        self.values.setToolTip("Check each sign against the ship. Lever arms and mounting are not yet taken out")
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
        self.in_use = LiveTable(["", "FLNG", "Carrier"], 3, {0: 80}, "Sensors in use")
        self.in_use.setFixedHeight(124)
        self.in_use.setSelectionMode(Table.SelectionMode.NoSelection)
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
        self.feeds.show_rows([feed_wording.feed_row(feed, links.get(feed.name)) for feed in report.feeds])
        for number, feed in enumerate(report.feeds):
            if item := self.feeds.item(number, 2):
                item.setFont(font(13, QFont.Weight.Bold if feed.silent else QFont.Weight.Normal))
        self.count.setText(f"{sum(not feed.silent for feed in report.feeds)} of {len(report.feeds)} arriving")
        self.faults.show_lines([f"• {fault.text}" for fault in report.faults] or ["None"])
        self.in_use.show_rows(feed_wording.in_use_rows(report))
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
        self.values.show_rows([list(value) for value in feed.values] or [["", "No current values"]])
        self.notes.show_lines(feed_wording.notes(feed, self._links.get(feed.name)))
        if not self.hold.isChecked():
            self.lines.show_lines(feed.lines or ["Nothing has arrived"], follow=True)
