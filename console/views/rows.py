"""A table of text that may change at every refresh. Only the rows in view are ever worded or drawn."""

import html
from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from console.theme import font, palette
from console.views.alert_symbol import Symbol, icon

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class Cell(NamedTuple):
    text: str
    symbol: Symbol | None = None


def plain_tip(text: str) -> str:
    """A tooltip that wraps, and never takes a user's text for markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


class RowModel(QAbstractTableModel):
    """A subclass gives `size` and `cells`."""

    def __init__(self, widths: dict[str, int], tips: dict[str, str]) -> None:
        """Both are by heading. A width is in pixels; 0 shares what is left."""
        super().__init__()
        self.widths, self._tips = widths, tips

    def size(self) -> int:
        raise NotImplementedError

    def cells(self, row: int) -> Sequence[Cell]:
        raise NotImplementedError

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.size()

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.widths)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation is not Qt.Orientation.Horizontal:
            return None
        heading = list(self.widths)[section]
        if role == Role.ToolTipRole:
            return plain_tip(self._tips.get(heading, ""))
        return heading if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _SHOWN_ROLES:
            return None
        text, symbol = self.cells(index.row())[index.column()]
        if role == Role.DecorationRole:
            return symbol and icon(symbol)
        if role == Role.DisplayRole:
            return text
        return plain_tip(text) + self.headerData(index.column(), Qt.Orientation.Horizontal, role)


_SHOWN_ROLES = {Role.DisplayRole.value, Role.DecorationRole.value, Role.ToolTipRole.value}


class RowTable(QTableView):
    def __init__(self, model: RowModel, name: str, row_height: int = 23) -> None:
        super().__init__()
        self._when_empty = ""
        self.setModel(model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(row_height > 30)
        self.setFont(font(13))
        self.setIconSize(QSize(18, 18))
        rows, header = self.verticalHeader(), self.horizontalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(row_height)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for place, width in enumerate(model.widths.values()):
            header.setSectionResizeMode(place, header.ResizeMode.Interactive if width else header.ResizeMode.Stretch)
            header.resizeSection(place, width)

    @property
    def chosen_row(self) -> int | None:
        return next((index.row() for index in self.selectedIndexes()), None)

    def moveCursor(self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Home and End go to the first and last row, as in a list."""
        is_to_end = action in (self.CursorAction.MoveHome, self.CursorAction.MoveEnd)
        return super().moveCursor(action, Qt.KeyboardModifier.ControlModifier if is_to_end else modifiers)

    def say_when_empty(self, text: str) -> None:
        if text != self._when_empty:
            self._when_empty = text
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(palette().muted))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, self._when_empty)


class _Listed(RowModel):
    rows: Sequence[Sequence[Cell]] = ()

    def size(self) -> int:
        return len(self.rows)

    def cells(self, row: int) -> Sequence[Cell]:
        return self.rows[row]


class SituationTable(RowTable):
    """A row for each situation. The choice stays with its situation when the rows move, and goes when it goes."""

    def __init__(self, widths: dict[str, int], tips: dict[str, str], name: str) -> None:
        self._model = _Listed(widths, tips)
        self._situations: list[str] = []
        super().__init__(self._model, name, row_height=38)

    @property
    def chosen(self) -> str | None:
        return None if self.chosen_row is None else self._situations[self.chosen_row]

    def show_rows(self, rows: dict[str, list[Cell]]) -> None:
        model, situations, cells = self._model, list(rows), list(rows.values())
        if situations != self._situations:
            chosen = self.chosen if self._situations else situations[0]
            model.beginResetModel()
            model.rows, self._situations = cells, situations
            model.endResetModel()
            if chosen in rows:
                self.selectRow(situations.index(chosen))
        elif cells != list(model.rows):
            model.rows = cells
            self.viewport().update()
