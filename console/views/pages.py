"""Pages that are made when they are first shown, so that the window is up sooner."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from console.views.widgets import Segments, column, row


class Pages(QStackedWidget):
    def __init__(self, makers: Mapping[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self._makers = makers
        self.made: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self.made:
            self.made[name] = self._makers[name]()
            self.addWidget(self.made[name])
        return self.made[name]

    def turn_to(self, name: str) -> Any:
        page = self[name]
        self.setCurrentIndex(list(self.made).index(name))  # a page in a window of its own has left a stand-in there
        if shown := self.currentWidget():
            shown.show()
        return page


class SplitTab(QWidget):
    """A tab with pages of its own, each with a `refresh`."""

    def __init__(self, makers: Mapping[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self.pages, self.shown = Pages(makers), next(iter(makers))
        self._switch = Segments("", {name: name for name in makers}, self.turn_to)
        self.setLayout(column(row(self._switch, 1), (self.pages, 1), spacing=4))

    def turn_to(self, name: str) -> None:
        self.shown = name
        self.refresh()

    def refresh(self) -> None:
        self._switch.show_choice(self.shown)
        self.pages.turn_to(self.shown).refresh()
