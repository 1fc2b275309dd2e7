"""One page of the site as a form, made from the schema's keys."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from console.views.site_editor import words
from console.views.site_editor.inputs import Chosen, Input, Switch, Ticked, Typed
from console.views.site_editor.sections import FAULT_MARK, has_page
from console.views.widgets import Item, button, column, label, paragraph, row, rule
from engine.catalogue import ALARMS
from engine.site.base import KeyPath
from engine.site.draft import Draft
from engine.site.keys import Key, Kind, key_at

LABEL_WIDTH = 170


class Form(QWidget):
    """It reads the draft, and asks for changes by its signals. Build it again when entries or tables come or go."""

    edited = Signal(object, object)  # a path and its value
    add_wanted = Signal(object, object)  # a list's path, and the entry to copy or None
    removal_wanted = Signal(object)
    page_wanted = Signal(object)

    def __init__(self, draft: Draft, page: KeyPath, title: str) -> None:
        super().__init__()
        self._draft, self.page = draft, page
        self.inputs: dict[KeyPath, Input] = {}
        self._notes: dict[KeyPath, QLabel] = {}
        self._changers: list[QPushButton] = []
        self._grid = QGridLayout()
        self._grid.setColumnMinimumWidth(0, LABEL_WIDTH)
        self._grid.setColumnStretch(1, 1)
        self._grid.setSpacing(8)
        key, is_entry = key_at(page), bool(page) and isinstance(page[-1], int)
        self.heading = paragraph(title, 17, bold=True)
        top = row((self.heading, 1), *(self._entry_buttons(page) if is_entry else []))
        about = key.name if not is_entry else ""
        introduction = words.INTRODUCTIONS.get(about) or (key.description if about and page else "")
        layout = column(
            top, *([paragraph(introduction, 12, "muted")] if introduction else []), self._note(page), margins=(16, 12)
        )
        layout.addSpacing(4)
        layout.addLayout(self._grid)
        layout.addStretch(1)
        self.setLayout(layout)
        if key.kind is Kind.TABLE or is_entry:
            self._add_table(page)
        elif key.kind is Kind.ENTRIES:
            self._add_entries(page)
        elif page == ("advice",):
            self._add_advice(key)
        else:
            self._add_field(page, key, Typed(key))

    def follow(self, faults: list[tuple[KeyPath, str]], locked: bool) -> None:
        """Each fault is shown at the nearest thing that it names."""
        for path, field in self.inputs.items():
            field.show_value(self._draft.value(path))
            field.set_locked(locked)
        for changer in self._changers:
            changer.setEnabled(not locked)
        lines: dict[QLabel, str] = {}
        for path, message in faults:
            place = next(path[:end] for end in range(len(path), -1, -1) if path[:end] in self._notes)
            cell = path[: len(place) + 1]  # a row of a table has one note for all its fields
            name = f"{words.title(key_at(cell))}: " if cell != place and cell in self.inputs else ""
            lines.setdefault(self._notes[place], f"{FAULT_MARK} {name}{words.fault(path, message, place[:-1])}")
        for note in self._notes.values():
            note.setText(lines.get(note, ""))
            note.setVisible(note in lines)

    def _add_table(self, table: KeyPath) -> None:
        for key in key_at(table).keys:
            path = (*table, key.name)
            if has_page(table, key) or not self._draft.applies(path):
                continue
            if key.kind not in (Kind.TABLE, Kind.ENTRIES):
                self._add_field(path, key, self._input(path, key))
                continue
            if self.inputs:
                self._add_row(None, rule())
            if key.kind is Kind.ENTRIES:
                self._add_row(paragraph(words.title(key), bold=True), paragraph(key.description, 12, "muted"))
                self._add_entries(path)
            elif key.default is None:
                self._add_field(path, key, Switch(key), bold=True)
                if self._draft.value(path) is not None:
                    self._add_table(path)
            else:
                self._add_row(paragraph(words.title(key), bold=True), paragraph(key.description, 12, "muted"))
                self._add_table(path)

    def _add_advice(self, advice: Key) -> None:
        for name, alarm in ALARMS.items():
            key = replace(advice, name=name, kind=Kind.TEXT, title=alarm.title, description="", default=None)
            self._add_field(("advice", name), key, Typed(key, alarm.advice))

    def _add_field(self, path: KeyPath, key: Key, field: Input, bold: bool = False) -> None:
        self._connect(path, field)
        name = paragraph(words.title(key), bold=bold, tip=f"{key.name} in the site file")
        name.setMinimumHeight(26)
        about: list[Item] = [(paragraph(key.description, 12, "muted"), 1)] if key.description else []
        if field.is_narrow:
            field.setMinimumWidth(130)
        body = row(field, *about or [1]) if field.is_narrow else column(field, *about, spacing=2)
        self._add_row(name, column(body, self._note(path), spacing=2))

    def _add_entries(self, path: KeyPath) -> None:
        """A named entry leads to its own page. The others are rows of a table."""
        key, table = key_at(path), QGridLayout()
        shown = () if key.has_named_entries else key.keys
        entries = self._draft.value(path) or []
        for place, inner in enumerate(shown if entries else (), 1):
            table.addWidget(label(words.title(inner), 12, "muted", tip=inner.description), 0, place)
        for index, entry in enumerate(entries):
            line, here = 2 * index + 1, (*path, index)
            table.addWidget(label(str(index + 1), 13, "muted", tip="Its number in the list"), line, 0)
            if key.has_named_entries:
                name = self.fontMetrics().elidedText(entry.get("name", "No name"), Qt.TextElideMode.ElideRight, 240)
                table.addWidget(button(name.replace("&", "&&"), partial(self.page_wanted.emit, here)), line, 1)
                table.setColumnMinimumWidth(1, 200)
            for place, inner in enumerate(shown, 1):
                field = self._input((*here, inner.name), inner)
                table.addWidget(self._connect((*here, inner.name), field), line, place)
            last = max(len(shown), 1) + 1
            table.addLayout(row(*self._entry_buttons(here), 1), line, last)
            table.setColumnStretch(last, 1)
            table.addWidget(self._note(here), line + 1, 1, 1, last)
        table.setHorizontalSpacing(12)
        table.setVerticalSpacing(4)
        add = self._changer(f"Add a {words.singular(key)}", partial(self.add_wanted.emit, path, None))
        note = [] if path == self.page else [self._note(path)]
        self._add_row(None, column(table, *note, row(add, 1)))

    def _entry_buttons(self, entry: KeyPath) -> list[QPushButton]:
        remove = self._changer("Remove", partial(self.removal_wanted.emit, entry))
        return [self._changer("Duplicate", partial(self.add_wanted.emit, entry[:-1], entry[-1])), remove]

    def _add_row(self, name: QWidget | None, body: Item) -> None:
        line = self._grid.rowCount()
        if name is None:
            self._grid.addLayout(column(body), line, 0, 1, 2)
        else:
            name.setFixedWidth(LABEL_WIDTH)
            self._grid.addWidget(name, line, 0, Qt.AlignmentFlag.AlignTop)
            self._grid.addLayout(column(body), line, 1)

    def _input(self, path: KeyPath, key: Key) -> Input:
        if key.kind is Kind.CHOICE:
            return Chosen(key, lambda: key.choices)
        if key.kind is Kind.CHOICES:
            return Ticked(key)
        if path[0] == "feeds" and key.name == "sensor":
            return Chosen(key, partial(self._draft.sensors_for, path[:-1]))
        return Switch(key) if key.kind is Kind.SWITCH else Typed(key)

    def _connect(self, path: KeyPath, field: Input) -> Input:
        self.inputs[path] = field
        field.edited.connect(partial(self._tell, path))
        return field

    def _tell(self, path: KeyPath, value: Any) -> None:
        self.edited.emit(path, value)

    def _note(self, path: KeyPath) -> QLabel:
        self._notes[path] = note = paragraph("", 12, "accent", bold=True)
        return note

    def _changer(self, text: str, pressed: Callable[[], object]) -> QPushButton:
        self._changers.append(button(text, pressed))
        return self._changers[-1]
