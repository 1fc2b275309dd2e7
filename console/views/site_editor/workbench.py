"""The three panes that edit a draft: its sections, a form, and the drawing."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedLayout, QWidget

from console.views.site_editor.drawing import SiteDrawing
from console.views.site_editor.form import Form
from console.views.site_editor.inputs import Chosen, Switch
from console.views.site_editor.question import Question
from console.views.site_editor.sections import SectionList
from console.views.widgets import Panel, column, row
from engine.errors import InputError
from engine.site.base import KeyPath
from engine.site.draft import Draft

STYLE = """
QTreeView, QScrollArea, #form { background: transparent; border: none; outline: none; }
QTreeView::item { padding: 3px 2px; }
QTreeView::item:selected { background: palette(button); color: palette(text); }
QTreeView::item:selected:focus { background: palette(highlight); color: palette(highlighted-text); }
QTreeView { show-decoration-selected: 0; selection-background-color: transparent; }
QLineEdit, QPlainTextEdit {
    background: palette(window); border: 1px solid palette(button); border-radius: 4px; padding: 3px 4px;
    placeholder-text-color: palette(placeholder-text);
}
QLineEdit:focus { border-color: palette(highlight); }
QLineEdit:read-only, QComboBox:disabled { background: palette(base); border-color: palette(button); }
QComboBox:disabled, QCheckBox:disabled { color: palette(text); }
QCheckBox::indicator { width: 12px; height: 12px; border: 1px solid palette(placeholder-text); border-radius: 3px; }
QCheckBox::indicator:checked { background: palette(highlight); border-color: palette(highlight); }
"""


class Workbench(QWidget):
    used = Signal()  # the draft or the page has changed
    refused = Signal(str)

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.setStyleSheet(STYLE)
        self.sections, self.question, self.drawing = SectionList(), Question(), SiteDrawing()
        self._scroll = QScrollArea()
        self._scroll.setWidgetResizable(True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._middle = QStackedLayout()
        self._middle.addWidget(self._scroll)
        self._middle.addWidget(self.question)
        left, middle = Panel(column(self.sections, margins=(4, 6))), Panel(self._middle)
        left.setFixedWidth(220)
        middle.setMinimumWidth(660)
        middle.setMaximumWidth(820)
        self.setLayout(row(left, (middle, 4), (self.drawing, 3), spacing=6))
        self.sections.chosen.connect(self.go_to)
        self._locked = False
        self._focus: KeyPath = ()
        self.edit(draft)

    def edit(self, draft: Draft) -> None:
        self._draft = draft
        self.go_to(self._focus)

    def go_to(self, path: KeyPath, focus: bool = False) -> None:
        """The page that holds it, built afresh; and with `focus`, its field."""
        self.sections.follow(self._draft)
        page = self.sections.page_of(path)
        old = self._scroll.widget()
        scrolled = self._scroll.verticalScrollBar().value() if isinstance(old, Form) and old.page == page else 0
        if old := self._scroll.takeWidget():
            old.deleteLater()  # not now: one of its buttons may be calling
        self.form = form = Form(self._draft, page, self.sections.titles[page])
        form.setObjectName("form")
        form.edited.connect(self._set)
        form.add_wanted.connect(lambda path, like: self._reshape(lambda: self._draft.add(path, like)))
        form.removal_wanted.connect(self._remove)
        form.page_wanted.connect(self.go_to)
        self._watched = {part: key for key, field in form.inputs.items() for part in field.findChildren(QWidget)}
        for part in self._watched:
            part.installEventFilter(self)
        self._focus = page
        self.sections.select(page)
        self._scroll.setWidget(form)
        self._follow()
        self._scroll.verticalScrollBar().setValue(scrolled)
        near = (key for key in form.inputs if key[: len(path)] == path[: len(key)])
        if focus and (key := next(near, None)):
            form.inputs[key].setFocus()
            self._scroll.ensureWidgetVisible(form.inputs[key])
        self.used.emit()

    def undo(self) -> None:
        self._reshape(self._draft.undo)

    def set_locked(self, locked: bool) -> None:
        """It also shows the question while one is open."""
        self.sections.setEnabled(not self.question.is_open)
        self._middle.setCurrentIndex(int(self.question.is_open))
        if locked != self._locked:
            self._locked = locked
            self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, QWidget) and watched in self._watched:
            self._focus = self._watched[watched]
            self._draw()
        return False

    def _set(self, path: KeyPath, value: Any) -> None:
        def change() -> KeyPath:
            self._draft.set(path, value)
            return path

        if isinstance(self.form.inputs[path], Switch | Chosen):  # other fields may come and go
            self._reshape(change)
        else:
            self._try(change)
            self.sections.follow(self._draft)
            self._follow()

    def _remove(self, entry: KeyPath) -> None:
        def change() -> KeyPath:
            self._draft.remove_entry(entry)
            return entry[:-1]

        if (path := self._try(change)) is not None:
            self.go_to(path)

    def _reshape(self, change: Callable[[], KeyPath]) -> None:
        path = self._try(change)
        self.go_to(self.form.page if path is None else path, focus=True)

    def _try(self, change: Callable[[], KeyPath]) -> KeyPath | None:
        try:
            path = change()
        except InputError as error:
            self.refused.emit(str(error))
            return None
        self.used.emit()
        return path

    def _follow(self) -> None:
        page = self.form.page
        self.form.heading.setText(self.sections.titles[page])
        self.form.follow(
            [fault for fault in self._draft.faults if self.sections.page_of(fault[0]) == page], self._locked
        )
        self._draw()

    def _draw(self) -> None:
        self.drawing.follow(self._draft.site, self._focus, not self._draft.faults)
