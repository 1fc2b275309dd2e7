"""The tab's two lists: the records, and the views."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

import resources
from console import wording
from console.import_wording import in_words
from console.theme import font, palette
from console.views.analysis.catalogue import SECTIONS, VIEWS
from console.views.analysis.shelf import Entry
from console.views.plots.colours import colour_of
from console.views.rows import plain_tip
from console.views.widgets import BOLD

ROW = 21


class _List(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setFont(font(13))

    def restyle(self) -> None:
        colours = palette()
        self.setStyleSheet(
            f"QListWidget {{ background: {colours.panel}; outline: none; }}"
            "QListWidget::item { padding-left: 4px; border: 1px solid transparent; border-radius: 3px; }"
            f"QListWidget::item:disabled {{ color: {colours.muted}; }}"
            f"QListWidget::item:selected {{ background: {colours.raised}; color: {colours.text}; }}"
            f"QListWidget::item:focus {{ border-color: {colours.line}; }}"
            f"QListWidget::indicator {{ width: 11px; height: 11px; border: 1px solid {colours.muted}; "
            "border-radius: 3px; }"
            f"QListWidget::indicator:checked {{ image: url('{resources.path('tick.svg').as_posix()}'); }}"
        )

    def add_row(self, text: str) -> QListWidgetItem:
        item = QListWidgetItem(text, self)
        item.setSizeHint(QSize(0, ROW))
        return item


class ViewList(_List):
    def __init__(self, chosen: Callable[[], object]) -> None:
        super().__init__("Views")
        for section, views in SECTIONS.items():
            heading = self.add_row(section.upper())
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(font(10, BOLD))
            for title, view in views.items():
                self.add_row(title).setToolTip(plain_tip(view.tip))
        self.setMaximumHeight(ROW * self.count() + 2)
        self.setCurrentRow(1)
        self.currentRowChanged.connect(lambda _: chosen())

    def sizeHint(self) -> QSize:
        return QSize(100, self.maximumHeight())

    @property
    def title(self) -> str:
        text = self.currentItem().text()
        return text if text in VIEWS else next(iter(VIEWS))

    def choose(self, title: str) -> None:
        self.setCurrentItem(self.findItems(title, Qt.MatchFlag.MatchCaseSensitive)[0])


class RecordList(_List):
    def __init__(self, ticked: Callable[[Entry, bool], object]) -> None:
        super().__init__("Records")
        self._entries: list[Entry] = []
        self.setIconSize(QSize(12, 12))
        self.setMinimumHeight(3 * ROW)
        self.itemChanged.connect(
            lambda item: ticked(self._entries[self.row(item)], item.checkState() is Qt.CheckState.Checked)
        )

    def sizeHint(self) -> QSize:
        return QSize(100, 3 * ROW)

    @property
    def chosen(self) -> Entry | None:
        return self._entries[self.currentRow()] if 0 <= self.currentRow() < len(self._entries) else None

    def show_entries(self, entries: list[Entry]) -> None:
        """Rows are changed in place: this is also called from a row's own signal."""
        self.blockSignals(True)
        self._entries = entries[:]
        while self.count() > len(entries):
            self.takeItem(self.count() - 1)
        for place, entry in enumerate(entries):
            item = self.item(place) if place < self.count() else self.add_row("")
            item.setText(entry.name + _state(entry))
            item.setToolTip(plain_tip(_about(entry)))
            item.setIcon(_swatch(entry.colour))
            item.setForeground(QColor(palette().text if entry.studied else palette().muted))
            tick = Qt.CheckState.Unchecked if entry.colour is None else Qt.CheckState.Checked
            item.setData(Qt.ItemDataRole.CheckStateRole, tick if entry.studied else None)
        self.blockSignals(False)


def _state(entry: Entry) -> str:
    if entry.needs_choices:
        return " · to settle"
    if entry.studied is None:
        return " · not read" if entry.fault else " …"
    return " · sim." * entry.studied.record.simulated


def _about(entry: Entry) -> str:
    if entry.studied is None:
        return in_words(entry.fault) if entry.needs_choices else entry.fault
    record = entry.studied.record
    size = f"{len(record.samples):,} rows, {wording.clock(record.duration_s)} at full scale"
    lines = wording.record_title(record, entry.studied.site), str(entry.path or "The window's record"), size
    return "\n".join([*lines, *map(in_words, record.notes())])


def _swatch(colour: int | None) -> QIcon:
    picture = QPixmap(24, 24)
    picture.fill(Qt.GlobalColor.transparent)
    if colour is not None:
        with QPainter(picture) as painter:
            painter.fillRect(0, 8, 24, 8, colour_of(colour, palette()))
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon
